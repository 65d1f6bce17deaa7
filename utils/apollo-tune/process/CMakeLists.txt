add_library(apollo-process STATIC command.cpp descendants.cpp monitor.cpp)
target_include_directories(apollo-process PUBLIC ..)
target_link_libraries(apollo-process PUBLIC apollo-store)
set_target_properties(apollo-process PROPERTIES UNITY_BUILD ON)

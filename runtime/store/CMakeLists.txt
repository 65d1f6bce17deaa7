find_package(nlohmann_json 3.11 REQUIRED)

add_library(apollo-store STATIC
  error.cpp)
target_include_directories(apollo-store
  PUBLIC "${PROJECT_SOURCE_DIR}/include" "${PROJECT_SOURCE_DIR}/runtime")
target_link_libraries(apollo-store
  PRIVATE nlohmann_json::nlohmann_json ${CMAKE_DL_LIBS})
set_target_properties(apollo-store PROPERTIES
  CXX_VISIBILITY_PRESET hidden
  VISIBILITY_INLINES_HIDDEN ON)

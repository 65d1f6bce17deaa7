target_sources(apollo-runtime-objects PRIVATE
  messages.cpp
  modules.cpp
  settings.cpp
  variant.cpp)

target_sources(apollo-runtime-objects PRIVATE
  messages.cpp
  modules.cpp
  pins.cpp
  settings.cpp
  variant.cpp)

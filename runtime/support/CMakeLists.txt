target_sources(apollo-runtime-objects PRIVATE
  messages.cpp
  settings.cpp
  variant.cpp)

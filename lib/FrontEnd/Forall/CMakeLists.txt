target_sources(apollo-compiler PRIVATE
  Bounds.cpp
  ForallFrontEnd.cpp
  Mentions.cpp)

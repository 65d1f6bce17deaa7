target_sources(apollo-compiler PRIVATE
  Calls.cpp
  Closure.cpp
  Loops.cpp
  Policies.cpp
  Preamble.cpp
  RajaFrontEnd.cpp
  ResidencyGuards.cpp)

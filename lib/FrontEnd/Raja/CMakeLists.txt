target_sources(apollo-compiler PRIVATE
  Calls.cpp
  Closure.cpp
  EntryPoints.cpp
  Loops.cpp
  Parts.cpp
  PluginCalls.cpp
  Policies.cpp
  Preamble.cpp
  PrivateState.cpp
  RajaFrontEnd.cpp
  Reach.cpp
  Redirection.cpp
  ResidencyGuards.cpp)

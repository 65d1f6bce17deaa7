target_sources(apollo-compiler PRIVATE
  Clauses.cpp
  Constructs.cpp
  FileEdits.cpp
  Launches.cpp
  LoopHeaders.cpp
  OpenMPFrontEnd.cpp
  Parse.cpp
  ParsedTokens.cpp
  Printing.cpp
  Reader.cpp
  UninitialisedUses.cpp)

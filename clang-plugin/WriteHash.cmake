# Writes OUTPUT, a source file that holds the hash of each file in INPUTS.
set(hashes "")
foreach(input IN LISTS INPUTS)
  file(SHA256 "${input}" hash)
  string(APPEND hashes "\n  \"${hash}\"")
endforeach()
file(WRITE "${OUTPUT}" "extern const char ApolloPluginHash[] =${hashes};\n")

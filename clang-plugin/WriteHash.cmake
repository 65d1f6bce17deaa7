# Writes OUTPUT, a source file that holds the hash of the file PLUGIN.
file(SHA256 "${PLUGIN}" hash)
file(WRITE "${OUTPUT}" "extern const char ApolloPluginHash[] = \"${hash}\";\n")

/* apollo-c++ -E includes this, so that the output has line markers for the
   plugin. A compiler cache knows apollo-c++ only by its own file, but it hashes
   that output, and watches each file that the markers name. */
#line 1 APOLLO_PLUGIN_HASH
#line 1 APOLLO_PLUGIN_PATH
#undef APOLLO_PLUGIN_HASH
#undef APOLLO_PLUGIN_PATH

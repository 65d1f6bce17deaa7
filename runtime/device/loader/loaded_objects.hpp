// What the loader knows about the program and its shared libraries.
#pragma once

#include "footprint/byte_ranges.hpp"

#include <link.h>

#include <string>
#include <string_view>
#include <vector>

namespace apollo::runtime {

/// Null if the address lies in none.
const link_map *object_around(const void *address);
/// Whether a symbol that the object imports or exports has `part` in its name.
bool names_symbol(const link_map &object, std::string_view part);
std::vector<ByteRange> constant_segments_of(const link_map &object);
/// Makes dlclose leave it. Its constructors must have begun, or this runs them.
void keep_loaded(const link_map &object);

/// The program's is empty.
std::vector<std::string> paths_of_loaded_objects();
/// Of any library, since the process began.
unsigned long long count_loads();
/// For the libraries that libapollo.so loads itself, which lie in its folder.
std::string path_beside_runtime(const char *name);
/// The first definition in the program and its global libraries, or null.
void *global_symbol(const char *name);

} // namespace apollo::runtime

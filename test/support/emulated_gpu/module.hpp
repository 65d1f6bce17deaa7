// Loads the CPU's version of a GPU image.
#pragma once

#include <cstddef>

namespace emulated_gpu {

/// Of a cubin: 90 for sm_90.
int architecture_of(const void *image);

/// A handle for dlsym. The code is in PATH.emulated.so, where PATH is the
/// program or the library that holds the image. Each load has its own globals.
void *load_module(const void *image, int gpu);

std::size_t size_of_symbol(void *address);

} // namespace emulated_gpu

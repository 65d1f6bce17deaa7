// A stand-in for the part of RAJA that the tests use. It has RAJA's names, and
// its calls take the same way to a loop, but the code is this project's own.
#pragma once

#define RAJA_VERSION_MAJOR 2025
#define RAJA_VERSION_MINOR 9
#define RAJA_ENABLE_OPENMP

#include "RAJA/data.hpp"
#include "RAJA/forall.hpp"
#include "RAJA/other_loops.hpp"
#include "RAJA/reducers.hpp"

// A stand-in for the part of RAJA that the tests use. It has RAJA's names, and
// its calls take the same way to a loop, but the code is this project's own.
// Like RAJA 2024.07, it needs no more of the library than C++14 has.
#pragma once

#define RAJA_ENABLE_OPENMP

#include "RAJA/algorithms.hpp"
#include "RAJA/data.hpp"
#include "RAJA/forall.hpp"
#include "RAJA/kernel.hpp"
#include "RAJA/launch.hpp"
#include "RAJA/multi_reducers.hpp"
#include "RAJA/reducers.hpp"

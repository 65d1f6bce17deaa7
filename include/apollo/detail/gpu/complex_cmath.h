// Stands before the header of this name that Clang 19 adds to <complex> for GPUs.
// That one declares a `conj` that is not constexpr, which is an error in C++20.
// The standard library's own works on a GPU.
#pragma push_macro("conj")
#define conj apollo_unused_conj
#include_next <complex_cmath.h>
#pragma pop_macro("conj")

// Stands before the header of this name that Clang 19 adds to <complex> for
// GPUs. That one declares a `conj` that is not constexpr, which is an error in
// C++20. Device code can use the standard library's own.
#pragma push_macro("conj")
#define conj apollo_unused_conj
#include_next <complex_cmath.h>
#pragma pop_macro("conj")

// A host loop compiled again, for vectors wider than the user's flags allow.
// The runtime calls it only on a CPU that has them.
#pragma once

#include <apollo/detail/space.hpp>

#include <type_traits>

namespace apollo::detail {

/// In place of a variant that a kernel lacks. No route leads to it.
struct Absent {
  template <class Space, class Body>
  static void run(Space /*space*/, Body & /*body*/, Subtotals /*to*/) {
    __builtin_unreachable();
  }
};

/// Whether the body has a product and a sum that the compiler may fuse.
enum class Fusable : bool { no, yes };

#if defined(__x86_64__) && defined(__OPTIMIZE__) && !defined(__AVX512F__) &&   \
    !defined(__NVPTX__) && !defined(__AMDGCN__)

/// It leaves FMA as the user's flags set it, so results round the same.
template <class HostLoop> struct InAvx2 {
  template <class Space, class Body>
  [[gnu::noinline, gnu::target("avx2")]] static void
  run(Space space, Body &body, Subtotals to) {
    HostLoop::loop(space, body, to);
  }
};

template <class HostLoop> struct InAvx512 {
  template <class Space, class Body>
  [[gnu::noinline,
    gnu::target("avx512f,avx512vl,avx512dq,avx512bw")]] static void
  run(Space space, Body &body, Subtotals to) {
    HostLoop::loop(space, body, to);
  }
};

#ifdef __AVX2__
template <class> using Avx2 = Absent;
#else
template <class HostLoop> using Avx2 = InAvx2<HostLoop>;
#endif

// LLVM has no AVX-512 without FMA, which would change how such a body rounds.
#ifdef __FMA__
template <class HostLoop, Fusable> using Avx512 = InAvx512<HostLoop>;
#else
template <class HostLoop, Fusable Body>
using Avx512 =
    std::conditional_t<Body == Fusable::yes, Absent, InAvx512<HostLoop>>;
#endif

#else
template <class> using Avx2 = Absent;
template <class, Fusable> using Avx512 = Absent;
#endif

} // namespace apollo::detail

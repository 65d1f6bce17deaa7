// The suite's own checks must notice a form that is slightly wrong.
#include "commands.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <stdexcept>

namespace suite {
namespace {

Kernel kernel_named(std::string_view name) {
  return *std::find_if(all_kernels().begin(), all_kernels().end(),
                       [&](const Kernel &one) { return one.name == name; });
}

void launch_serial(std::string_view name, Problem &p) {
  find_loop(serial_loops(), kernel_named(name))->launch(p);
}

Form form_of(const Loop &loop) { return {"faulty", "", {loop}, store_on_host}; }

const Loop faults[] = {{"copy",
                        [](Problem &p) {
                          Problem shorter = p;
                          --shorter.n;
                          launch_serial("copy", shorter);
                        }},
                       {"triad",
                        [](Problem &p) {
                          Problem longer = p;
                          ++longer.n;
                          launch_serial("triad", longer);
                        }},
                       {"daxpy",
                        [](Problem &p) {
                          launch_serial("daxpy", p);
                          Problem first = p;
                          first.n = 1;
                          launch_serial("daxpy", first);
                        }},
                       {"hll_flux",
                        [](Problem &p) {
                          launch_serial("hll_flux", p);
                          std::swap(p.x[p.n / 2], p.y[p.n / 2]);
                        }},
                       {"random_gather",
                        [](Problem &p) {
                          launch_serial("random_gather", p);
                          std::reverse(p.x, p.x + p.n);
                        }},
                       {"morton",
                        [](Problem &p) {
                          launch_serial("morton", p);
                          p.code[p.n - 1] ^= 1;
                        }},
                       {"dot",
                        [](Problem &p) {
                          launch_serial("dot", p);
                          p.reduced -= p.a[0] * p.b[0];
                        }},
                       {"courant", [](Problem &p) {
                          launch_serial("courant", p);
                          ++p.location;
                        }}};

TEST(Faults, EndCheckAndTable) {
  for (const Loop &fault : faults) {
    SCOPED_TRACE(fault.kernel);
    const Kernel kernel = kernel_named(fault.kernel);
    EXPECT_THROW(check(kernel, 4099, {form_of(fault)}, 1), std::runtime_error);
    EXPECT_THROW(time_cell(kernel, 4099, {form_of(fault)}, 1),
                 std::runtime_error);
  }
}

TEST(Faults, ANotANumberIsNeverRight) {
  const Form form = form_of({"copy", [](Problem &p) {
                               launch_serial("copy", p);
                               p.x[0] = std::nan("");
                             }});
  MixOptions options;
  options.largest = 1000;
  EXPECT_THROW(check(kernel_named("copy"), 10, {form}, 1), std::runtime_error);
  EXPECT_THROW(run_mix(form, {kernel_named("copy")}, options),
               std::runtime_error);
}

TEST(Faults, ChangeTheChecksumOfAMixInItsLargestProblemAlone) {
  static const Loop *current = nullptr;
  MixOptions options;
  options.steps = 1;
  options.problems = 4;
  options.largest = 1'000'000;
  for (const Loop &fault : faults) {
    current = &fault;
    const Loop when_large{fault.kernel, [](Problem &p) {
                            if (p.n >= 100'000)
                              current->launch(p);
                            else
                              launch_serial(current->kernel, p);
                          }};
    const Kernel kernel = kernel_named(fault.kernel);
    const auto sum_of = [&](const Loop &loop) {
      return run_mix(form_of(loop), {kernel}, options)
          .checks.at(std::string(kernel.name));
    };
    const double right = sum_of(*find_loop(serial_loops(), kernel));
    EXPECT_GT(std::fabs(sum_of(when_large) - right), 1e-9 * right)
        << fault.kernel;
  }
}

} // namespace
} // namespace suite

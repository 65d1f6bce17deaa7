#include "commands.hpp"
#include "outputs.hpp"
#include "pool.hpp"

namespace suite {

std::int64_t check(const Kernel &kernel, int size,
                   const std::vector<Form> &forms, int repeats) {
  // With no room to spare, the strict device sees a map that is too long.
  const Pool pool(size, kernel.arrays);
  const Problem problem = pool.problem(size);
  const Loops serial = serial_loops(), expected = expected_loops();
  const Loop &serial_loop = *find_loop(serial, kernel);

  if (const Loop *loop = find_loop(expected, kernel)) {
    const Reference expectation(kernel, *loop, problem);
    expectation.verify("serial",
                       launch_afresh(kernel, serial_loop, Storage(), problem));
  }

  const Reference reference(kernel, serial_loop, problem);
  std::int64_t launches = 0;
  for (const Form &form : forms) {
    const Loop *loop = find_loop(form.loops, kernel);
    if (loop == nullptr)
      continue;
    const auto storage = form.store(problem, kernel.arrays);
    for (int repeat = 0; repeat < repeats; ++repeat, ++launches)
      reference.verify(form.name,
                       launch_afresh(kernel, *loop, *storage, problem));
  }
  return launches;
}

} // namespace suite

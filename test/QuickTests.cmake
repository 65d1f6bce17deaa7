# What `utils/check --quick` runs besides the unit tests: a few cheap tests from
# most suites. Keep the whole under three minutes on two cores.
set(APOLLO_QUICK_LIT_TESTS
  caliper/stand_in.test
  check/results_dependences.cpp
  check/violations.cpp
  conformance/resident_time_loop.cpp
  conformance/sparse_matrix.cpp
  diagnostics/races.cpp
  diagnostics/refused_calls.cpp
  diagnostics/refused_data.cpp
  docs/links.test
  driver/flags.test
  driver/installed.test
  execution/fallback.cpp
  execution/same_bits.cpp
  execution/variants.cpp
  function_set/calls.cpp
  gpu/reduction.cpp
  ir/dispatch_stub.cpp
  ir/map_types.cpp
  modes/record.test
  modes/version_1.test
  openmp/diagnostics.test
  openmp/guarantees.cpp
  profile/compare.test
  profile/report.test
  raja/listing.cpp
  raja/results.cpp
  report/tuned.test
  rewrite/kernel_list.cpp
  rewrite/source.cpp
  search/result.test
  tune/bad_samples.test
  tune/order.test)

# Those of apollo_mpi_run, which exist only where MPI was found.
set(APOLLO_QUICK_MPI_TESTS
  mpi/collectives/2
  mpi/halo/2
  mpi/heat/4
  mpi/job/3)

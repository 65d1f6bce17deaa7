// Host code that uses a Resident array against the rules is caught.
// RUN: %{apollo} %s -o %t
// DEFINE: %{run} = sh -c '"$@" 2>&1; echo "status $?"' - env APOLLO_CHECK=1 KMP_BLOCKTIME=0 %t
// DEFINE: %{expect} = FileCheck %s --check-prefixes
// RUN: %{run} unannounced | %{expect}=STALE,FAULT,LAUNCH
// RUN: %{run} unfetched-launch | %{expect}=LOST,FAULT,LAUNCH
// RUN: %{run} unfetched-host-launch | %{expect}=LOST,FAULT,HOST
// RUN: %{run} unfetched-to-host | %{expect}=LOST,FAULT,OUTSIDE
// RUN: %{run} unfetched-end | %{expect}=LOST,FAULT,OUTSIDE
// RUN: %{run} unfetched-announced | %{expect}=CLAIMED
// RUN: %{run} read | %{expect}=READ
// RUN: %{run} lawful | %{expect}=LAWFUL
#include <apollo/apollo.hpp>

#include <algorithm>
#include <cstdio>
#include <numeric>
#include <string>
#include <vector>
using namespace apollo;

namespace {

constexpr int size = 1000;

// STALE: apollo: error: the host changed a Resident array without host_changed(), so the device's copy is out of date
// LOST: apollo: error: the host changed a Resident array without to_host() and host_changed(), so the change would be lost
// FAULT-NEXT: the first change is at offset 28 of the array of 4000 bytes at 0x
// FAULT-NEXT: last used on the device by the kernel at {{.*}}resident.cpp:[[@LINE+3]]:{{.*}} in {{.*}}add_one
// LAUNCH-NEXT: found at a launch of the kernel at {{.*}}resident.cpp:[[@LINE+2]]:
void add_one(int *x, int begin = 0, int end = size) {
  forall<auto_exec>(begin, end, [=](int i) { x[i] += 1; });
}

// HOST-NEXT: found at a launch of the kernel at {{.*}}resident.cpp:[[@LINE+2]]:
void add_one_on_host(int *x, int begin = 0, int end = size) {
  forall<cpu_parallel_exec>(begin, end, [=](int i) { x[i] += 1; });
}
// OUTSIDE-NEXT: status 86

void set_on_device(int *x, int value) {
  forall<auto_exec>(0, size, [=](int i) { x[i] = value; });
}

void print_sum(const int *x) {
  std::printf("sum %d\n", std::accumulate(x, x + size, 0));
}

void keep_the_rules() {
  ResidentArray<int> array(size, 1);
  int *x = array.data();
  // The device has never had the second half.
  add_one(x, 0, size / 2);
  x[size - 1] = 11;
  add_one(x, size / 2, size);
  add_one_on_host(x, 100, 200);
  add_one(x);
  array.to_host();
  print_sum(x); // LAWFUL: sum 3110

  x[0] = 0;
  array.to_host();
  x[1] = 0;
  array.host_changed();
  add_one(x);
  array.to_host();
  print_sum(x); // LAWFUL-NEXT: sum 4104

  add_one(x);
  array.discard();
  std::fill_n(x, size, 9);
  set_on_device(x, 2);
  array.to_host();
  print_sum(x); // LAWFUL-NEXT: sum 2000

  // Nothing is lost where the host replaces every value.
  add_one(x);
  std::fill_n(x, size, 4);
  array.host_changed();
  add_one(x);
  array.to_host();
  print_sum(x); // LAWFUL-NEXT: sum 5000
  x[0] = 0;
  std::fflush(stdout);
  // LAWFUL-NEXT: apollo: checked 8 launches of 2 of 2 kernels
  // LAWFUL: status 0
}

} // namespace

int main(int, char **argv) {
  const std::string use = argv[1];
  if (use == "lawful") {
    keep_the_rules();
    return 0;
  }
  if (use == "read") {
    ResidentArray<double> y(size, 1);
    forall<auto_exec>(1, size, [&](int i) { y[i] += 1; });
    std::printf("read %g %g\n", y[0], y[1]); // READ: read 1 {{-?}}nan
    return 0;
  }

  std::vector<int> x(size);
  const Resident keep(x.data(), size);
  add_one(x.data());
  if (use == "unannounced")
    keep.to_host();
  // Even a store of the value that the host had before is seen.
  x[7] = x[900] = 0;
  if (use == "unannounced" || use == "unfetched-launch")
    add_one(x.data());
  else if (use == "unfetched-host-launch")
    add_one_on_host(x.data());
  else if (use == "unfetched-to-host")
    keep.to_host();
  else if (use == "unfetched-announced")
    keep.host_changed();
  // CLAIMED: apollo: error: host_changed() was called on a Resident array without to_host() or discard()
  // CLAIMED-NEXT: the first lost value is at offset 0 of the array of 4000 bytes
  // CLAIMED: status 86
}

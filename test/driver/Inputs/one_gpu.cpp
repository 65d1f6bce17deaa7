// What nvptx-arch needs of libcuda to report one sm_90 GPU.
extern "C" {
int cuInit(unsigned /*flags*/) { return 0; }
int cuGetErrorString(int /*error*/, const char ** /*text*/) { return 1; }
int cuDeviceGetCount(int *count) {
  *count = 1;
  return 0;
}
int cuDeviceGet(int *device, int number) {
  *device = number;
  return 0;
}
int cuDeviceGetAttribute(int *value, int attribute, int /*device*/) {
  constexpr int compute_capability_major = 75;
  *value = attribute == compute_capability_major ? 9 : 0;
  return 0;
}
}

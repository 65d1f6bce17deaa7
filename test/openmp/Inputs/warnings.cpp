// Has no header, and names and macros that Apollo's headers also use.
#define size 100
#define value(x) ((x) + 1)
extern "C" int printf(const char *, ...);
double y1[size], index[size];
int div = 3;

int main(int count, char ** /*arguments*/) {
  const unsigned limit = size;
  if (count > 0)
#pragma omp parallel for
    for (int i = 0; i < size; ++i) {
      const int unused = i; // NOLINT(clang-analyzer-deadcode.DeadStores)
      y1[i] = i < limit ? value(i / div) : 0;
    }
  // A lambda cannot capture this.
  union {
    double scale = 2;
  };
#pragma omp parallel for
  for (int i = 0; i < size; ++i)
    index[i] = scale * y1[i];
  const int after = 0;
#ifdef MISTAKE
#pragma omp parallel for
  for (int i = 0; i < size; ++i)
    y1[i] = missing;
#endif
#ifdef UNSET
  double sum;
#pragma omp parallel for reduction(+ : sum)
  for (int i = 0; i < size; ++i)
    sum += y1[i];
#endif
  printf("%g %g\n", y1[size - 1], index[size - 1]);
}
#pragma pack(1)

// Atomic double-precision additions scattered onto few addresses.
#include <math.h>

// loopcast: sizes n=67023 slots=12
// loopcast: sizes n=2260979 slots=5
// loopcast: sizes n=5824740 slots=30
// loopcast: array at[n] index(slots)
// loopcast: array x[n], acc[slots]
void atomic_few_slots_serial(int n, int slots, const int *at, const double *x, double *acc) {
  for (int i = 0; i < n; i++) {
    acc[at[i]] += x[i];
  }
}

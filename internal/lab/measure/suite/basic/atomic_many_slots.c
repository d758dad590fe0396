// Atomic double-precision additions scattered onto many addresses.
#include <math.h>

// loopcast: sizes n=11271 slots=503337
// loopcast: sizes n=233723 slots=531260
// loopcast: sizes n=3523417 slots=1667377
// loopcast: sizes n=19654139 slots=14887
// loopcast: array at[n] index(slots)
// loopcast: array x[n], acc[slots]
void atomic_many_slots_serial(int n, int slots, const int *at, const double *x, double *acc) {
  for (int i = 0; i < n; i++) {
    acc[at[i]] += x[i];
  }
}

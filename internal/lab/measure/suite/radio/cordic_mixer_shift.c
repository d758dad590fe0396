// Shifts 16-bit samples in frequency with shift-and-add rotations.
#include <math.h>
#include <stdint.h>

// loopcast: sizes n=1277 s=6
// loopcast: sizes n=19260 s=10
// loopcast: sizes n=165901 s=11
// loopcast: sizes n=2704241 s=6
void cordic_mixer_shift_serial(int n, int s, const int16_t *restrict x, const int16_t *restrict a, int16_t *restrict o) {
  for (int i = 0; i < n; i++) {
    int u = x[2*i], v = x[2*i+1], z = (int)(i * 1237u & 32767) - 16384;
    for (int k = 0; k < s; k++) {
      int p = u >> k, q = v >> k;
      if (z < 0) { u += q; v -= p; z += a[k]; } else { u -= q; v += p; z -= a[k]; }
    }
    o[2*i] = u; o[2*i+1] = v;
  }
}

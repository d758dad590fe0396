// Gradient of the Mish activation.
#include <math.h>

// loopcast: sizes n=3038
// loopcast: sizes n=20123
// loopcast: sizes n=34505
// loopcast: sizes n=219962
void mish_backward_pass_serial(long n, const float *restrict x, const float *restrict g, float *restrict d) {
  for (long i = 0; i < n; i++) {
    float e = expf(x[i]), t = tanhf(log1pf(e));
    d[i] = g[i] * (t + x[i] * (1 - t * t) * e / (1 + e));
  }
}

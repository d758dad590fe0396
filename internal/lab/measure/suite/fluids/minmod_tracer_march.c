// Periodic 1D tracer advection with a minmod-limited upwind scheme.
#include <math.h>

static inline float minmod(float a, float b) { return 0.5f * (copysignf(1.0f, a) + copysignf(1.0f, b)) * fminf(fabsf(a), fabsf(b)); }

// loopcast: sizes n=198 steps=21 cfl=0.4
// loopcast: sizes n=10945 steps=1 cfl=0.4
// loopcast: sizes n=86326 steps=4 cfl=0.4
// loopcast: sizes n=52428 steps=56 cfl=0.4
void minmod_tracer_march_serial(int n, int steps, float cfl, float *c, float *flux) {
  for (int t = 0; t < steps; t++) {
    for (int i = 0; i < n; i++) {
      int l = i == 0 ? n - 1 : i - 1, r = i == n - 1 ? 0 : i + 1;
      flux[i] = cfl * (c[i] + 0.5f * (1.0f - cfl) * minmod(c[i] - c[l], c[r] - c[i]));
    }
    for (int i = 0; i < n; i++)
      c[i] -= flux[i] - flux[(i + n - 1) % n];
  }
}

// Dynamic range compression of interleaved channels.
#include <math.h>

// loopcast: sizes c=6 n=548
// loopcast: sizes c=10 n=1703
// loopcast: sizes c=38 n=1035
// loopcast: sizes c=13 n=19453
void soft_knee_compressor_serial(int c, int n, const float *x, float *o) {
  for (int k = 0; k < c; k++) {
    float env = 0.1f;
    for (int i = 0; i < n; i++) {
      float a = fabsf(x[i*c+k]);
      env += (a > env ? 0.3f : 0.05f) * (a - env);
      float d = 20 * log10f(env + 1e-4f) + 6, g = d < -3 ? 0 : d > 3 ? d : (d + 3) * (d + 3) / 12;
      o[i*c+k] = x[i*c+k] * powf(10, -0.0375f * g);
    }
  }
}

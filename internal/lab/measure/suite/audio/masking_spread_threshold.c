// Spreads band energy into a masking threshold.
#include <math.h>

// loopcast: sizes f=15 b=17
// loopcast: sizes f=106 b=19
// loopcast: sizes f=2686 b=19
// loopcast: sizes f=316 b=129
void masking_spread_threshold_serial(int f, int b, float e[f][b], float o[f][b]) {
  for (int t = 0; t < f; t++)
    for (int i = 0; i < b; i++) {
      float s = 0;
      for (int j = 0; j < b; j++) {
        float z = 24.0f * (i - j) / b;
        if (z > -3 && z < 8) s += e[t][j] * powf(10, z < 0 ? 2.7f * z : -z);
      }
      o[t][i] = 10 * log10f(1 + s);
    }
}

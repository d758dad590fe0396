// Foreground likelihood under a per-pixel Gaussian mixture.
#include <math.h>
#include <stdint.h>

// loopcast: sizes n=1185 f=2 k=3
// loopcast: sizes n=406 f=7 k=6
// loopcast: sizes n=17941 f=1 k=4
// loopcast: sizes n=8718 f=23 k=5
void background_mixture_match_serial(int n, int f, int k, uint8_t a[f][n], float m[k][n], float s[k][n], float o[f][n]) {
  for (int t = 0; t < f; t++)
    for (int i = 0; i < n; i++) {
      float p = 1e-6f;
      for (int j = 0; j < k; j++) {
        float d = (a[t][i] - m[j][i]) / s[j][i];
        p += expf(-0.5f * fminf(d * d, 30)) / s[j][i];
      }
      o[t][i] = -logf(p);
    }
}

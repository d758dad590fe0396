// Smallest residual over all four-stream, four-level symbol vectors.
#include <math.h>

// loopcast: sizes n=83 r=5
// loopcast: sizes n=1028 r=8
// loopcast: sizes n=9748 r=3
void exhaustive_mimo_detect_serial(int n, int r, float h[n][r][4], float y[n][r], float *o) {
  for (int i = 0; i < n; i++) {
    float best = 1e30f;
    for (int a = -3; a <= 3; a += 2)
      for (int b = -3; b <= 3; b += 2)
        for (int c = -3; c <= 3; c += 2)
          for (int d = -3; d <= 3; d += 2) {
            float s = 1;
            for (int k = 0; k < r; k++) {
              float e = y[i][k] - a * h[i][k][0] - b * h[i][k][1] - c * h[i][k][2] - d * h[i][k][3];
              s += e * e;
            }
            if (s < best) best = s;
          }
    o[i] = best;
  }
}

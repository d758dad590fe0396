// Direct modified discrete cosine transform.
#include <math.h>

// loopcast: sizes f=6 n=15
// loopcast: sizes f=69 n=12
// loopcast: sizes f=9 n=79
// loopcast: sizes f=9 n=161
void lapped_cosine_frames_serial(int f, int n, const double *x, double *o) {
  for (int t = 0; t < f; t++)
    for (int k = 0; k < n; k++) {
      double s = 0;
      for (int i = 0; i < 2 * n; i++) s += x[t*n+i] * cos(3.141592653589793 / n * (i + 0.5 + 0.5 * n) * (k + 0.5));
      o[t*n+k] = s;
    }
}

// Log-domain Sinkhorn sweeps over a cost matrix.
#include <math.h>

// loopcast: sizes n=20 m=76 it=2
// loopcast: sizes n=60 m=47 it=13
// loopcast: sizes n=299 m=24 it=39
// loopcast: sizes n=1630 m=17 it=34
void sinkhorn_log_scaling_serial(int n, int m, int it, const float *c, float *u, float *v) {
  for (int t = 0; t < it; t++) {
    for (int i = 0; i < n; i++) {
      float s = 0;
      for (int j = 0; j < m; j++) s += expf((t ? v[j] : 1) - 3 * c[i*m+j]);
      u[i] = -logf(s / m);
    }
    for (int j = 0; j < m; j++) {
      float s = 0;
      for (int i = 0; i < n; i++) s += expf(u[i] - 3 * c[i*m+j]);
      v[j] = -logf(s / n);
    }
  }
}

// Largest inter-sample peak at four times oversampling.
#include <math.h>

// loopcast: sizes n=3418 c=5
// loopcast: sizes n=143387 c=2
// loopcast: sizes n=153933 c=4
float oversampled_peak_meter_serial(int n, int c, float x[n+12][c], float h[4][12]) {
  float peak = 0;
  for (int i = 0; i < n; i++)
    for (int k = 0; k < c; k++)
      for (int p = 0; p < 4; p++) {
        float s = 0;
        for (int j = 0; j < 12; j++) s += h[p][j] * x[i+j][k];
        if (fabsf(s) > peak) peak = fabsf(s);
      }
  return peak;
}

// One carrier tracking loop for each channel.
#include <math.h>

// loopcast: sizes c=10 n=159
// loopcast: sizes c=93 n=80
// loopcast: sizes c=164 n=64
// loopcast: sizes c=297 n=678
void costas_carrier_track_serial(int c, int n, double x[c][n][2], double o[c][n]) {
  for (int k = 0; k < c; k++) {
    double ph = 0.5, f = 0;
    for (int i = 0; i < n; i++) {
      double s = sin(ph), t = cos(ph), u = x[k][i][0] * t + x[k][i][1] * s, v = x[k][i][1] * t - x[k][i][0] * s;
      double e = tanh(u) * v;
      f += 0.001 * e; ph += f + 0.1 * e;
      o[k][i] = u;
    }
  }
}

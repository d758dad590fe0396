// Highest normalised cross-correlation of a square template over an image.
#include <math.h>
// loopcast: sizes ny=41 nx=52 t=5
// loopcast: sizes ny=10 nx=400 t=6
// loopcast: sizes ny=9 nx=903 t=13
// loopcast: sizes ny=1996 nx=158 t=6
double template_peak_match_serial(int ny, int nx, int t, double scene[ny + t][nx + t], double patch[t][t]) {
  double peak = -1e30;
  for (int y = 0; y <= ny; y++)
    for (int x = 0; x <= nx; x++) {
      double s = 0, ss = 0, sp = 0;
      for (int i = 0; i < t; i++)
        for (int j = 0; j < t; j++) {
          double v = scene[y + i][x + j];
          s += v;
          ss += v * v;
          sp += v * patch[i][j];
        }
      double c = sp / sqrt(ss - s * s / (t * t) + 1e-9);
      if (c > peak) peak = c;
    }
  return peak;
}

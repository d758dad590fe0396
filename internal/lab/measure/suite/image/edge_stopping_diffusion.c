// Anisotropic diffusion with exponential conductance.
#include <math.h>

static inline float flux(float d) { return d * expf(-4 * d * d); }
// loopcast: sizes h=206 w=9 it=1
// loopcast: sizes h=131 w=14 it=5
// loopcast: sizes h=39 w=844 it=4
// loopcast: sizes h=2204 w=19 it=6
void edge_stopping_diffusion_serial(int h, int w, int it, float a[h][w], float b[h][w]) {
  for (int t = 0; t < it; t++) {
    for (int y = 1; y < h - 1; y++)
      for (int x = 1; x < w - 1; x++) {
        float c = a[y][x];
        b[y][x] = flux(a[y-1][x] - c) + flux(a[y+1][x] - c) + flux(a[y][x-1] - c) + flux(a[y][x+1] - c);
      }
    for (int y = 1; y < h - 1; y++)
      for (int x = 1; x < w - 1; x++) a[y][x] += 0.02f * b[y][x];
  }
}

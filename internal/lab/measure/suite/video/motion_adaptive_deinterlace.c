// Weaves still pixels and interpolates moving ones.
#include <math.h>
#include <stdint.h>
#define IABS(v) ((v) < 0 ? -(v) : (v))

// loopcast: sizes f=3 h=14 w=276
// loopcast: sizes f=24 h=89 w=113
// loopcast: sizes f=8 h=227 w=116
// loopcast: sizes f=4 h=580 w=950
void motion_adaptive_deinterlace_serial(int f, int h, int w, uint8_t a[f+2][h+1][w], uint8_t o[f][h][w]) {
  for (int t = 0; t < f; t++)
    for (int y = 0; y < h; y++)
      for (int x = 0; x < w; x++) {
        int p = a[t][y][x], n = a[t+2][y][x];
        if (IABS(p - n) < 48) o[t][y][x] = (p + n + 1) >> 1;
        else o[t][y][x] = (a[t+1][y][x] + a[t+1][y+1][x] + 1) >> 1;
      }
}

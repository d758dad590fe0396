// Most frequent grey level in a window, by local histogram.
#include <math.h>
#include <stdint.h>

// loopcast: sizes h=59 w=9 k=5
// loopcast: sizes h=12 w=209 k=3
// loopcast: sizes h=321 w=197 k=5
// loopcast: sizes h=322 w=2290 k=3
void oil_paint_mode_serial(int h, int w, int k, uint8_t a[h+k][w+k], uint8_t o[h][w]) {
  for (int y = 0; y < h; y++)
    for (int x = 0; x < w; x++) {
      short c[16] = {0};
      int b = 0;
      for (int p = 0; p < k; p++)
        for (int q = 0; q < k; q++) c[a[y+p][x+q] >> 4]++;
      for (int j = 1; j < 16; j++)
        if (c[j] > c[b]) b = j;
      o[y][x] = 17 * b;
    }
}

// Dequantises and inverse-transforms 8x8 integer tiles.
#include <math.h>
#include <stdint.h>
#define CLAMP(v, lo, hi) ((v) < (lo) ? (lo) : (v) > (hi) ? (hi) : (v))

// loopcast: sizes n=247
// loopcast: sizes n=5477
// loopcast: sizes n=5458
// loopcast: sizes n=83793
void inverse_transform_tiles_serial(int n, short c[n][8][8], short q[8][8], short m[8][8], uint8_t o[n][8][8]) {
  for (int b = 0; b < n; b++) {
    int t[8][8];
    for (int i = 0; i < 8; i++)
      for (int j = 0; j < 8; j++) {
        int s = 64;
        for (int k = 0; k < 8; k++) s += m[k][i] * c[b][k][j] * q[k][j];
        t[i][j] = s >> 7;
      }
    for (int i = 0; i < 8; i++)
      for (int j = 0; j < 8; j++) {
        int s = 128 << 8;
        for (int k = 0; k < 8; k++) s += t[i][k] * m[k][j];
        o[b][i][j] = CLAMP(s >> 8, 0, 255);
      }
  }
}

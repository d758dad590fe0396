// Picks the best angular predictor for each 8x8 block.
#include <math.h>
#include <stdint.h>
#define IABS(v) ((v) < 0 ? -(v) : (v))

// loopcast: sizes n=350 m=22
// loopcast: sizes n=1977 m=13
// loopcast: sizes n=23114 m=2
// loopcast: sizes n=72917 m=8
void intra_angle_decision_serial(int n, int m, uint8_t a[n][8][8], uint8_t e[n][18], int *o) {
  for (int b = 0; b < n; b++) {
    int best = 1 << 30;
    for (int k = 0; k < m; k++) {
      int s = 0;
      for (int y = 0; y < 8; y++) {
        int p = (y + 1) * k >> 5, f = (y + 1) * k & 31;
        for (int x = 0; x < 8; x++) {
          int d = a[b][y][x] - (((32 - f) * e[b][x+p] + f * e[b][x+p+1] + 16) >> 5);
          s += IABS(d);
        }
      }
      if (s * 64 + k < best) best = s * 64 + k;
    }
    o[b] = best;
  }
}

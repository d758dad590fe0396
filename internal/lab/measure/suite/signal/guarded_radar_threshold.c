// Counts cells above the average of a guarded ring.
#include <math.h>
#include <stdint.h>
#define IABS(v) ((v) < 0 ? -(v) : (v))

// loopcast: sizes r=12 d=22 k=3
// loopcast: sizes r=11 d=124 k=3
// loopcast: sizes r=207 d=48 k=5
// loopcast: sizes r=195 d=925 k=4
int guarded_radar_threshold_serial(int r, int d, int k, uint16_t p[r+2*k][d]) {
  int hits = 0;
  for (int i = k; i < r + k; i++)
    for (int j = 0; j < d; j++) {
      int s = 0, n = 0;
      for (int u = -k; u <= k; u++)
        for (int v = -k; v <= k; v++)
          if (IABS(u) > 1 || IABS(v) > 1) { s += p[i+u][(j + v + 2 * d) % d]; n++; }
      if (2 * n * p[i][j] > 3 * s) hits++;
    }
  return hits;
}

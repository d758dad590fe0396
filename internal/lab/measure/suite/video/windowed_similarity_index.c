// Structural similarity summed over strided 8x8 windows.
#include <math.h>
#include <stdint.h>

// loopcast: sizes f=21 h=8 w=25
// loopcast: sizes f=23 h=15 w=44
// loopcast: sizes f=17 h=6 w=413
// loopcast: sizes f=18 h=451 w=47
double windowed_similarity_index_serial(int f, int h, int w, uint8_t a[f][4*h+4][4*w+4], uint8_t b[f][4*h+4][4*w+4]) {
  double sum = 0;
  for (int t = 0; t < f; t++)
    for (int y = 0; y < h; y++)
      for (int x = 0; x < w; x++) {
        int p = 0, q = 0, ss = 0, pq = 0;
        for (int i = 0; i < 8; i++)
          for (int j = 0; j < 8; j++) {
            int u = a[t][4*y+i][4*x+j], v = b[t][4*y+i][4*x+j];
            p += u; q += v; ss += u*u + v*v; pq += u*v;
          }
        double m = 2.0 * p * q, e = (double)p * p + (double)q * q;
        sum += 1 - (m + 416) * (128.0 * pq - m + 3e5) / ((e + 416) * (64.0 * ss - e + 3e5));
      }
  return sum;
}

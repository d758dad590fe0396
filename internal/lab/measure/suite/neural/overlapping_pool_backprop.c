// Routes gradients to the maxima of overlapping windows.
#include <math.h>

// loopcast: sizes h=5 w=200 c=16
// loopcast: sizes h=142 w=6 c=27
// loopcast: sizes h=131 w=174 c=11
void overlapping_pool_backprop_serial(int h, int w, int c, float a[2*h+1][2*w+1][c], float g[h][w][c], float d[2*h+1][2*w+1][c]) {
  {
    for (int y = 0; y < 2*h+1; y++)
      for (int x = 0; x < 2*w+1; x++)
        for (int k = 0; k < c; k++) d[y][x][k] = 0;
    for (int y = 0; y < h; y++)
      for (int x = 0; x < w; x++)
        for (int k = 0; k < c; k++) {
          int v = 2*y, u = 2*x;
          for (int p = 2*y; p < 2*y+3; p++)
            for (int q = 2*x; q < 2*x+3; q++)
              if (a[p][q][k] > a[v][u][k]) { v = p; u = q; }
          d[v][u][k] += g[y][x][k];
        }
  }
}

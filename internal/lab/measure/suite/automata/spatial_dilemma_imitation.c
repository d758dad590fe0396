// Players on a torus copy their best-scoring neighbour.
#include <math.h>


// loopcast: sizes n=24 m=175 steps=2
// loopcast: sizes n=632 m=48 steps=4
// loopcast: sizes n=57 m=1229 steps=5
// loopcast: sizes n=245 m=2562 steps=3
void spatial_dilemma_imitation_serial(int n, int m, int steps, const unsigned char seed[n][m], unsigned char coop[n][m], int pay[n][m]) {
  {
    for (int i = 0; i < n; i++)
      for (int j = 0; j < m; j++)
        coop[i][j] = seed[i][j] > 0;
    for (int t = 0; t < steps; t++) {
      for (int i = 0; i < n; i++)
        for (int j = 0; j < m; j++) {
          int c = 0;
          for (int a = -1; a < 2; a++)
            for (int b = -1; b < 2; b++)
              c += coop[(i+a+n)%n][(j+b+m)%m];
          pay[i][j] = coop[i][j] ? 20*c+1 : 36*c;
        }
      for (int i = 0; i < n; i++)
        for (int j = 0; j < m; j++) {
          int best = 0;
          for (int a = -1; a < 2; a++)
            for (int b = -1; b < 2; b++)
              if (pay[(i+a+n)%n][(j+b+m)%m] > best) best = pay[(i+a+n)%n][(j+b+m)%m];
          coop[i][j] = best&1;
        }
    }
  }
}

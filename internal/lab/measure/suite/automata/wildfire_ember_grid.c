// Deterministic fire spread with fuel and heat on a raster.
#include <math.h>


// loopcast: sizes n=32 m=94 steps=2
// loopcast: sizes n=99 m=45 steps=28
// loopcast: sizes n=3115 m=73 steps=6
// loopcast: sizes n=727 m=229 steps=26
void wildfire_ember_grid_serial(int n, int m, int steps, const unsigned char fuel[n][m], unsigned char age[n][m], unsigned char next[n][m]) {
  {
    for (int i = 0; i < n; i++)
      for (int j = 0; j < m; j++)
        age[i][j] = fuel[i][j] > 96;
    for (int t = 0; t < steps; t++) {
      for (int i = 1; i < n-1; i++)
        for (int j = 1; j < m-1; j++) {
          int heat = 0, a = age[i][j];
          for (int p = -1; p < 2; p++)
            for (int q = -1; q < 2; q++)
              if (age[i+p][j+q] > 0 && age[i+p][j+q] < 4) heat += 2+q;
          if (a == 0) next[i][j] = heat*fuel[i][j] > 110;
          else next[i][j] = a > 12 ? 0 : a+1;
        }
      for (int i = 1; i < n-1; i++)
        for (int j = 1; j < m-1; j++)
          age[i][j] = next[i][j];
    }
  }
}

// Sampled sky visibility of ground points under floating spheres.
#include <math.h>

static inline double uniform(unsigned *s) {
  *s = *s * 1664525u + 1013904223u;
  unsigned h = (*s ^ (*s >> 15)) * 2654435761u;
  return ((h >> 8) + 0.5) / 16777216.0;
}

// loopcast: sizes n=4 m=5 rays=20 k=9
// loopcast: sizes n=2 m=44 rays=8 k=25
// loopcast: sizes n=4 m=286 rays=13 k=21
// loopcast: sizes n=13 m=851 rays=9 k=2
void hemisphere_sky_visibility_serial(int n, int m, int rays, int k, const double ball[k][4], float sky[n][m]) {
  for (int i = 0; i < n; i++)
    for (int j = 0; j < m; j++) {
      unsigned s = 7u*(i*m+j);
      int open = 0;
      for (int r = 0; r < rays; r++) {
        double u = uniform(&s), a = 6.2831853*uniform(&s), dx = sqrt(u)*cos(a), dy = sqrt(u)*sin(a), dz = sqrt(1-u);
        int q = 0;
        for (; q < k; q++) {
          double x = ball[q][0]-2.0*i/n, y = ball[q][1]-2.0*j/m, z = ball[q][2], b = x*dx+y*dy+z*dz;
          if (b > 0 && x*x+y*y+z*z-b*b < 0.05*ball[q][3]) break;
        }
        open += q == k;
      }
      sky[i][j] = (float)open/rays;
    }
}

// Velocity induced on a plane of probes by straight vortex segments.
#include <math.h>

typedef struct { float ax, ay, az, bx, by, bz, gam; } Seg;

// loopcast: sizes nx=20 ny=11 m=13
// loopcast: sizes nx=10 ny=185 m=7
// loopcast: sizes nx=22 ny=80 m=151
// loopcast: sizes nx=33 ny=557 m=191
void vortex_segment_induction_serial(int nx, int ny, int m, const Seg *s, float w[nx][ny]) {
  for (int i = 0; i < nx; i++)
    for (int j = 0; j < ny; j++) {
      float x = 2.0f*i/nx, y = 2.0f*j/ny, sum = 0;
      for (int q = 0; q < m; q++) {
        float ax = x-s[q].ax, ay = y-s[q].ay, az = -s[q].az, bx = x-s[q].bx, by = y-s[q].by, bz = -s[q].bz;
        float la = sqrtf(ax*ax+ay*ay+az*az), lb = sqrtf(bx*bx+by*by+bz*bz);
        sum += s[q].gam*(ax*by-ay*bx)*(la+lb)/(la*lb*(la*lb+ax*bx+ay*by+az*bz)+1e-3f);
      }
      w[i][j] = sum/12.566371f;
    }
}

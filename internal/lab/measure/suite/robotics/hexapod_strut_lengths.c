// Leg lengths and leg tilt of a six-legged platform for many poses.
#include <math.h>

typedef struct { float x, y, z, roll, pitch, yaw; } Pose;

// loopcast: sizes n=351 legs=6
// loopcast: sizes n=1772 legs=6
// loopcast: sizes n=1823 legs=6
// loopcast: sizes n=47948 legs=6
void hexapod_strut_lengths_serial(int n, int legs, const Pose *p, float len[n][legs], float tilt[n][legs]) {
  for (int i = 0; i < n; i++)
    for (int l = 0; l < legs; l++) {
      float cr = cosf(p[i].roll-1), sr = sinf(p[i].roll-1), cp = cosf(p[i].pitch-1), sp = sinf(p[i].pitch-1);
      float a = 1.0472f*l, u = 0.5f*cosf(a+(l&1 ? 0.3f : -0.3f)), v = 0.5f*sinf(a+(l&1 ? 0.3f : -0.3f));
      float x = cp*u+sp*sr*v, y = cr*v, z = cp*sr*v-sp*u+p[i].z+1, cy = cosf(p[i].yaw-1), sy = sinf(p[i].yaw-1);
      float dx = cy*x-sy*y+p[i].x-1-cosf(a), dy = sy*x+cy*y+p[i].y-1-sinf(a), flat = sqrtf(dx*dx+dy*dy);
      len[i][l] = sqrtf(flat*flat+z*z);
      tilt[i][l] = atan2f(flat,z);
    }
}

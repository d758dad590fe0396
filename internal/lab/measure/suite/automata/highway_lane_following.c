// Car-following model on many ring roads.
#include <math.h>

typedef struct { float gap, v; } Car;

// loopcast: sizes roads=5 cars=99 steps=3
// loopcast: sizes roads=69 cars=43 steps=11
// loopcast: sizes roads=164 cars=20 steps=59
// loopcast: sizes roads=22 cars=13843 steps=2
void highway_lane_following_serial(long roads, long cars, long steps, const float want[roads][cars], Car c[roads][cars], float acc[roads][cars]) {
  for (long t = 0; t < steps; t++) {
    for (long r = 0; r < roads; r++)
      for (long i = 0; i < cars; i++) {
        float v = c[r][i].v, dv = v-c[r][(i+1)%cars].v, need = 0.2f+fmaxf(0,0.5f*v+0.4f*v*dv), q = need/c[r][i].gap;
        acc[r][i] = fmaxf(0.05f,v+0.05f*(1-powf(v/want[r][i],4)-q*q));
      }
    for (long r = 0; r < roads; r++)
      for (long i = 0; i < cars; i++) {
        c[r][i].gap = fmaxf(0.2f,c[r][i].gap+0.05f*(acc[r][(i+1)%cars]-acc[r][i]));
        c[r][i].v = acc[r][i];
      }
  }
}

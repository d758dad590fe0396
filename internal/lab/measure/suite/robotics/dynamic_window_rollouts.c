// Scores speed and turn-rate commands by rolling out past obstacles.
#include <math.h>


// loopcast: sizes nv=6 nw=3 steps=32 m=11
// loopcast: sizes nv=42 nw=112 steps=5 m=4
// loopcast: sizes nv=43 nw=92 steps=6 m=19
// loopcast: sizes nv=174 nw=12 steps=42 m=64
void dynamic_window_rollouts_serial(int nv, int nw, int steps, int m, const double obs[m][2], double cost[nv][nw]) {
  for (int a = 0; a < nv; a++)
    for (int b = 0; b < nw; b++) {
      double v = 0.1+1.0*a/nv, w = 2.0*b/nw-1, x = 0, y = 0, th = 0, clear = 100;
      for (int t = 0; t < steps; t++) {
        th += 0.1*w;
        x += 0.1*v*cos(th);
        y += 0.1*v*sin(th);
        for (int o = 0; o < m; o++) {
          double dx = x-obs[o][0], dy = y-obs[o][1];
          clear = fmin(clear,dx*dx+dy*dy);
        }
        if (clear < 0.002) break;
      }
      cost[a][b] = hypot(x-4,y-1)+0.3/sqrt(clear+0.01)+fabs(atan2(1-y,4-x)-th);
    }
}

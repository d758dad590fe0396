// Batched position filters fed with range and bearing readings.
#include <math.h>

typedef struct { double range, angle; } Obs;

// loopcast: sizes n=98 steps=13
// loopcast: sizes n=49 steps=69
// loopcast: sizes n=2756 steps=8
// loopcast: sizes n=665 steps=208
void range_bearing_tracker_serial(long n, long steps, const Obs *z, double est[n][5]) {
  for (long i = 0; i < n; i++) {
    double x = 0.5, y = 0.8, a = 1, b = 0, c = 1;
    for (long t = 0; t < steps; t++) {
      a += 0.01;
      c += 0.01;
      for (long k = 0; k < 2; k++) {
        double r2 = x*x+y*y+1e-3, r = sqrt(r2), hx = k ? -y/r2 : x/r, hy = k ? x/r2 : y/r;
        double res = k ? z[t*n+i].angle-atan2(y,x) : z[t*n+i].range-r;
        double u = a*hx+b*hy, v = b*hx+c*hy, s = hx*u+hy*v+0.5;
        x += u*res/s;
        y += v*res/s;
        a -= u*u/s;
        b -= u*v/s;
        c -= v*v/s;
      }
    }
    est[i][0] = x;
    est[i][1] = y;
    est[i][2] = a;
    est[i][3] = b;
    est[i][4] = c;
  }
}

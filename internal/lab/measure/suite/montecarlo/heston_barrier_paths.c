// Knock-out call under stochastic volatility.
#include <math.h>

static inline double uniform(unsigned *s) {
  *s = *s * 1664525u + 1013904223u;
  unsigned h = (*s ^ (*s >> 15)) * 2654435761u;
  return ((h >> 8) + 0.5) / 16777216.0;
}

// loopcast: sizes n=57 steps=63 dt=0.015873015873015872
// loopcast: sizes n=35 steps=119 dt=0.008403361344537815
// loopcast: sizes n=1511 steps=63 dt=0.015873015873015872
// loopcast: sizes n=5779 steps=16 dt=0.0625
double heston_barrier_paths_serial(int n, int steps, double dt, const double *restrict spot) {
  double total = 0;
  for (int i = 0; i < n; i++) {
    unsigned s = 977u*i+5u;
    double x = log(spot[i]), v = 0.06;
    int t = 0;
    while (t < steps && x < 0.5) {
      double r = sqrt(-2*log(uniform(&s))), a = 6.283185307*uniform(&s), z = r*cos(a), w = -0.6*z+0.8*r*sin(a);
      double vp = fmax(v,1e-4), sd = sqrt(vp*dt);
      x += (0.02-0.5*vp)*dt+sd*z;
      v += 1.5*(0.06-vp)*dt+0.2*sd*w;
      t++;
    }
    if (x < 0.5) total += fmax(exp(x)-0.9,0);
  }
  return total/n;
}

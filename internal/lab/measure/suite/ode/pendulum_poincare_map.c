// Classical Runge-Kutta for damped driven pendulums on a grid of starts.
#include <math.h>

static inline double accel(double x, double v, double t) { return 0.6*cos(0.67*t)-0.4*v-sin(x); }

// loopcast: sizes n=3 m=2 steps=156 h=0.02
// loopcast: sizes n=2 m=3 steps=174 h=0.02
// loopcast: sizes n=432 m=6 steps=5 h=0.02
// loopcast: sizes n=306 m=2 steps=118 h=0.02
void pendulum_poincare_map_serial(long n, long m, long steps, double h, double angle[n][m]) {
  for (long i = 0; i < n; i++)
    for (long j = 0; j < m; j++) {
      double x = 4.0*i/n-2, v = 2.0*j/m-1;
      for (long s = 0; s < steps; s++) {
        double t = s*h, a1 = accel(x,v,t), v2 = v+0.5*h*a1, a2 = accel(x+0.5*h*v,v2,t+0.5*h);
        double v3 = v+0.5*h*a2, a3 = accel(x+0.5*h*v2,v3,t+0.5*h), v4 = v+h*a3, a4 = accel(x+h*v3,v4,t+h);
        x += h/6*(v+2*v2+2*v3+v4);
        v += h/6*(a1+2*a2+2*a3+a4);
      }
      angle[i][j] = x;
    }
}

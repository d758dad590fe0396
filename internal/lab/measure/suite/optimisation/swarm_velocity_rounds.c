// Particle swarm steered by the better of two ring neighbours.
#include <math.h>

static inline double uniform(unsigned *s) {
  *s = *s * 1664525u + 1013904223u;
  unsigned h = (*s ^ (*s >> 15)) * 2654435761u;
  return ((h >> 8) + 0.5) / 16777216.0;
}

// loopcast: sizes n=321 dim=11 steps=2
// loopcast: sizes n=43 dim=23 steps=14
// loopcast: sizes n=4226 dim=4 steps=8
// loopcast: sizes n=461 dim=26 steps=28
void swarm_velocity_rounds_serial(int n, int dim, int steps, const double start[n][dim], double x[n][dim], double y[n][dim], double *cost) {
  for (int t = 0; t < steps; t++) {
    for (int i = 0; i < n; i++) {
      double c = 0;
      for (int d = 0; d < dim; d++) {
        double p = t ? x[i][d] : start[i][d];
        y[i][d] = p;
        c += p*p+10-10*cos(6.2831853*p);
      }
      cost[i] = c;
    }
    for (int i = 0; i < n; i++)
      for (int d = 0; d < dim; d++) {
        unsigned s = 31u*(i*dim+d)+t;
        int l = (i+n-1)%n, r = (i+1)%n, b = cost[l] < cost[r] ? l : r;
        x[i][d] = y[i][d]+0.7*uniform(&s)*(y[b][d]-y[i][d]);
      }
  }
}

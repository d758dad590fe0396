// Means of gamma variates drawn by rejection.
#include <math.h>

static inline double uniform(unsigned *s) {
  *s = *s * 1664525u + 1013904223u;
  unsigned h = (*s ^ (*s >> 15)) * 2654435761u;
  return ((h >> 8) + 0.5) / 16777216.0;
}

// loopcast: sizes n=42 m=6 k=4
// loopcast: sizes n=23 m=111 k=2
// loopcast: sizes n=25 m=1145 k=2
// loopcast: sizes n=107 m=389 k=10
void gamma_rejection_draws_serial(long n, long m, long k, const double *shape, double mean[n][m]) {
  for (long i = 0; i < n; i++)
    for (long j = 0; j < m; j++) {
      unsigned s = 2246822519u*(unsigned)(i*m+j);
      double d = shape[i]-1.0/3, c = 1/sqrt(9*d), sum = 0;
      for (long q = 0; q < k; q++) {
        int tries = 0;
        while (tries++ < 20) {
          double r = sqrt(-2*log(uniform(&s))), z = r*cos(6.2831853*uniform(&s)), v = 1+c*z;
          if (v <= 0) continue;
          v = v*v*v;
          if (log(uniform(&s)) < 0.5*z*z+d-d*v+d*log(v)) { sum += d*v; break; }
        }
      }
      mean[i][j] = sum/k;
    }
}

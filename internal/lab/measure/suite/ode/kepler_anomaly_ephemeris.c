// Orbit positions at many epochs by Newton iteration on Kepler's equation.
#include <math.h>

typedef struct { double a, e, phase, peri; } Orbit;

// loopcast: sizes n=5 m=52
// loopcast: sizes n=48 m=38
// loopcast: sizes n=45 m=121
// loopcast: sizes n=865 m=86
void kepler_anomaly_ephemeris_serial(int n, int m, const Orbit *o, double x[n][m], double y[n][m]) {
  for (int i = 0; i < n; i++)
    for (int t = 0; t < m; t++) {
      double e = 0.85*(o[i].e-0.5), mean = fmod(o[i].phase+0.05*t/pow(o[i].a,1.5),6.283185307), an = 3.14159, d = 1;
      int it = 0;
      while (fabs(d) > 1e-11 && it++ < 30) {
        d = (an-e*sin(an)-mean)/(1-e*cos(an));
        an -= d;
      }
      double p = o[i].a*(cos(an)-e), q = o[i].a*sqrt(1-e*e)*sin(an), c = cos(o[i].peri), s = sin(o[i].peri);
      x[i][t] = c*p-s*q;
      y[i][t] = s*p+c*q;
    }
}

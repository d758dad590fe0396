// Backward Euler with Newton steps for a three-species reaction.
#include <math.h>


// loopcast: sizes n=206 steps=15 h=0.01
// loopcast: sizes n=445 steps=13 h=0.01
// loopcast: sizes n=311 steps=178 h=0.01
// loopcast: sizes n=852 steps=110 h=0.01
void stiff_kinetics_implicit_serial(long n, long steps, double h, const double rate[n][3], double y[n][3]) {
  for (long i = 0; i < n; i++) {
    double a = 1, b = 0, k1 = 0.4*rate[i][0], k2 = 30*rate[i][1], k3 = 300*rate[i][2];
    for (long t = 0; t < steps; t++) {
      double p = a, q = b, step = 1;
      int it = 0;
      while (step > 1e-11 && it++ < 12) {
        double c = 1-p-q, f = p-a+h*(k1*p-k2*q*c), g = q-b-h*(k1*p-k2*q*c-k3*q*q);
        double j11 = 1+h*(k1+k2*q), j12 = h*k2*(q-c), j21 = 1-j11, j22 = 1-j12+2*h*k3*q, det = j11*j22-j12*j21;
        double dp = (f*j22-g*j12)/det, dq = (g*j11-f*j21)/det;
        p -= dp;
        q -= dq;
        step = fabs(dp)+fabs(dq);
      }
      a = p;
      b = q;
    }
    y[i][0] = a;
    y[i][1] = b;
    y[i][2] = 1-a-b;
  }
}

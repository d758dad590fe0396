// Independent conductance-based neurons with exponential gate updates.
#include <math.h>

static inline double gate(double x, double a, double b) { return a/(a+b)+(x-a/(a+b))*exp(-0.02*(a+b)); }
static inline double ramp(double x) { return fabs(x) < 1e-6 ? 1 : x/(1-exp(-x)); }

// loopcast: sizes n=13 steps=60
// loopcast: sizes n=126 steps=19
// loopcast: sizes n=1113 steps=27
// loopcast: sizes n=15326 steps=18
void squid_axon_gating_serial(int n, int steps, const double *drive, double *vout) {
  for (int i = 0; i < n; i++) {
    double v = -65, m = 0.05, h = 0.6, k = 0.32;
    for (int t = 0; t < steps; t++) {
      m = gate(m,ramp((v+40)/10),4*exp(-(v+65)/18));
      h = gate(h,0.07*exp(-(v+65)/20),1/(1+exp(-(v+35)/10)));
      k = gate(k,0.1*ramp((v+55)/10),0.125*exp(-(v+65)/80));
      double na = 120*m*m*m*h, ka = 36*k*k*k*k;
      v = (v+0.02*(drive[i]+50*na-77*ka-16.3))/(1+0.02*(na+ka+0.3));
    }
    vout[i] = v;
  }
}

// Binomial resampling of an allele until it is lost or fixed.
#include <math.h>

static inline double uniform(unsigned *s) {
  *s = *s * 1664525u + 1013904223u;
  unsigned h = (*s ^ (*s >> 15)) * 2654435761u;
  return ((h >> 8) + 0.5) / 16777216.0;
}

// loopcast: sizes n=13 pop=134 gens=5
// loopcast: sizes n=116 pop=28 gens=41
// loopcast: sizes n=2447 pop=251 gens=7
// loopcast: sizes n=12535 pop=172 gens=4
long allele_drift_fixation_serial(int n, int pop, int gens, const double *restrict fit, int *restrict when) {
  long fixed = 0;
  for (int i = 0; i < n; i++) {
    unsigned s = 1013u*i+11;
    int c = pop/2, g = 0;
    while (g < gens && c > 0 && c < pop) {
      double p = fit[i]*c/(fit[i]*c+pop-c);
      c = 0;
      for (int k = 0; k < pop; k++) c += uniform(&s) < p;
      g++;
    }
    when[i] = g;
    fixed += c == pop;
  }
  return fixed;
}

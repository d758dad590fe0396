// Random Fourier features of sample vectors.
#include <math.h>

// loopcast: sizes n=19 d=29 f=289
// loopcast: sizes n=18 d=26 f=1251
// loopcast: sizes n=544 d=52 f=37
// loopcast: sizes n=1844 d=14 f=188
void random_cosine_features_serial(long n, long d, long f, const double *x, const double *w, double *z) {
  for (long i = 0; i < n; i++)
    for (long j = 0; j < f; j++) {
      double s = 0.37 * j;
      for (long k = 0; k < d; k++) s += x[i*d+k] * w[k*f+j];
      z[i*f+j] = cos(s);
    }
}

// Adds a constant to the sum of four input stream(s).
#include <math.h>

// loopcast: sizes n=373582
// loopcast: sizes n=3134579
// loopcast: sizes n=5007853
// loopcast: sizes n=12906342
void four_stream_add_serial(int n, const double *a, const double *b, const double *c, const double *d, double *restrict y) {
  for (int i = 0; i < n; i++)
    y[i] = a[i] + b[i] + c[i] + d[i] + 0.5;
}

// Adds a constant to the sum of ten input stream(s).
#include <math.h>

// loopcast: sizes n=12130
// loopcast: sizes n=34990
// loopcast: sizes n=1820533
// loopcast: sizes n=6069282
void ten_stream_add_serial(int n, const double *a, const double *b, const double *c, const double *d, const double *e, const double *f, const double *g, const double *h, const double *p, const double *q, double *restrict y) {
  for (int i = 0; i < n; i++)
    y[i] = a[i] + b[i] + c[i] + d[i] + e[i] + f[i] + g[i] + h[i] + p[i] + q[i] + 0.5;
}

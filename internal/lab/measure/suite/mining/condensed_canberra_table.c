// Canberra distances between all pairs of rows, stored as a packed triangle.
#include <math.h>
// loopcast: sizes n=45 d=38
// loopcast: sizes n=54 d=71
// loopcast: sizes n=482 d=20
// loopcast: sizes n=224 d=356
void condensed_canberra_table_serial(long n, long d, const double *x, double *dist) {
  for (long i = 1; i < n; i++)
    for (long j = 0; j < i; j++) {
      double s = 0.0;
      for (long f = 0; f < d; f++)
        s += fabs(x[i * d + f] - x[j * d + f]) / (fabs(x[i * d + f]) + fabs(x[j * d + f]));
      dist[i * (i - 1) / 2 + j] = s;
    }
}

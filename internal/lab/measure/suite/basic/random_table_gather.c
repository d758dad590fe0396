// Gathers from a table through random indices.
#include <math.h>

// loopcast: sizes n=171244 m=6711
// loopcast: sizes n=55454 m=1262492
// loopcast: sizes n=1163311 m=1444968
// loopcast: sizes n=1303513 m=3776049
// loopcast: array at[n] index(m)
// loopcast: array table[m], y[n]
void random_table_gather_serial(int n, int m, const int *at, const double *table, double *y) {
  for (int i = 0; i < n; i++)
    y[i] = table[at[i]];
}

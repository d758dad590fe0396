#include <math.h>

// Warps series of 40 points onto a query.
// loopcast: array q[40]
void warped_series_distances_serial(int n, const double *x, const double *q, double *d) {
  for (int r = 0; r < n; r++) {
    double c[41][41];
    for (int i = 0; i <= 40; i++)
      for (int j = 0; j <= 40; j++)
        c[i][j] = i + j ? 1e30 : 0;
    for (int i = 1; i <= 40; i++)
      for (int j = 1; j <= 40; j++)
        c[i][j] = fabs(x[40 * r + i - 1] - q[j - 1]) + fmin(c[i - 1][j - 1], fmin(c[i - 1][j], c[i][j - 1]));
    d[r] = c[40][40];
  }
}

// Warps series of 40 points onto a query.
// loopcast: array q[40]
void warped_series_distances_cpu(int n, const double *x, const double *q, double *d) {
  #pragma omp parallel for
  for (int r = 0; r < n; r++) {
    double c[41][41];
    for (int i = 0; i <= 40; i++)
      for (int j = 0; j <= 40; j++)
        c[i][j] = i + j ? 1e30 : 0;
    for (int i = 1; i <= 40; i++)
      for (int j = 1; j <= 40; j++)
        c[i][j] = fabs(x[40 * r + i - 1] - q[j - 1]) + fmin(c[i - 1][j - 1], fmin(c[i - 1][j], c[i][j - 1]));
    d[r] = c[40][40];
  }
}

// Warps series of 40 points onto a query.
// loopcast: array q[40]
void warped_series_distances_cpu_interchange(int n, const double *x, const double *q, double *d) {
  #pragma omp parallel for
  for (int r = 0; r < n; r++) {
    double c[41][41];
    for (int j = 0; j <= 40; j++)
      for (int i = 0; i <= 40; i++)
        c[i][j] = i + j ? 1e30 : 0;
    for (int j = 1; j <= 40; j++)
      for (int i = 1; i <= 40; i++)
        c[i][j] = fabs(x[40 * r + i - 1] - q[j - 1]) + fmin(c[i - 1][j - 1], fmin(c[i - 1][j], c[i][j - 1]));
    d[r] = c[40][40];
  }
}

// Warps series of 40 points onto a query.
// loopcast: array q[40]
void warped_series_distances_cpu_simd(int n, const double *x, const double *q, double *d) {
  #pragma omp parallel for
  for (int r = 0; r < n; r++) {
    double c[41][41];
    for (int i = 0; i <= 40; i++)
      #pragma omp simd
      for (int j = 0; j <= 40; j++)
        c[i][j] = i + j ? 1e30 : 0;
    for (int i = 1; i <= 40; i++)
      for (int j = 1; j <= 40; j++)
        c[i][j] = fabs(x[40 * r + i - 1] - q[j - 1]) + fmin(c[i - 1][j - 1], fmin(c[i - 1][j], c[i][j - 1]));
    d[r] = c[40][40];
  }
}

// Warps series of 40 points onto a query.
// loopcast: array q[40]
void warped_series_distances_cpu_dynamic8(int n, const double *x, const double *q, double *d) {
  #pragma omp parallel for schedule(dynamic, 8)
  for (int r = 0; r < n; r++) {
    double c[41][41];
    for (int i = 0; i <= 40; i++)
      for (int j = 0; j <= 40; j++)
        c[i][j] = i + j ? 1e30 : 0;
    for (int i = 1; i <= 40; i++)
      for (int j = 1; j <= 40; j++)
        c[i][j] = fabs(x[40 * r + i - 1] - q[j - 1]) + fmin(c[i - 1][j - 1], fmin(c[i - 1][j], c[i][j - 1]));
    d[r] = c[40][40];
  }
}

// Warps series of 40 points onto a query.
// loopcast: array q[40]
void warped_series_distances_cpu_guided(int n, const double *x, const double *q, double *d) {
  #pragma omp parallel for schedule(guided)
  for (int r = 0; r < n; r++) {
    double c[41][41];
    for (int i = 0; i <= 40; i++)
      for (int j = 0; j <= 40; j++)
        c[i][j] = i + j ? 1e30 : 0;
    for (int i = 1; i <= 40; i++)
      for (int j = 1; j <= 40; j++)
        c[i][j] = fabs(x[40 * r + i - 1] - q[j - 1]) + fmin(c[i - 1][j - 1], fmin(c[i - 1][j], c[i][j - 1]));
    d[r] = c[40][40];
  }
}

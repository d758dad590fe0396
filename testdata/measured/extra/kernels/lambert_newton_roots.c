#include <math.h>

// Solves w exp(w) = x to a tolerance.
void lambert_newton_roots_serial(int n, const double *x, double *w) {
  for (int i = 0; i < n; i++) {
    double v = 1;
    for (int k = 0; k < 100; k++) {
      double e = exp(v), d = (v * e - x[i]) / (e * (v + 1));
      v -= d;
      if (fabs(d) < 1e-12)
        break;
    }
    w[i] = v;
  }
}

// Solves w exp(w) = x to a tolerance.
void lambert_newton_roots_cpu(int n, const double *x, double *w) {
  #pragma omp parallel for
  for (int i = 0; i < n; i++) {
    double v = 1;
    for (int k = 0; k < 100; k++) {
      double e = exp(v), d = (v * e - x[i]) / (e * (v + 1));
      v -= d;
      if (fabs(d) < 1e-12)
        break;
    }
    w[i] = v;
  }
}

// Solves w exp(w) = x to a tolerance.
void lambert_newton_roots_cpu_dynamic64(int n, const double *x, double *w) {
  #pragma omp parallel for schedule(dynamic, 64)
  for (int i = 0; i < n; i++) {
    double v = 1;
    for (int k = 0; k < 100; k++) {
      double e = exp(v), d = (v * e - x[i]) / (e * (v + 1));
      v -= d;
      if (fabs(d) < 1e-12)
        break;
    }
    w[i] = v;
  }
}

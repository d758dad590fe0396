// Evaluates a Chebyshev series.
void clenshaw_series_values_serial(int n, int degree, const double *x, const double *c, double *y) {
  for (int i = 0; i < n; i++) {
    double b1 = 0, b2 = 0, t = x[i] - 1;
    for (int k = degree - 1; k >= 0; k--) {
      double b = c[k] + 2 * t * b1 - b2;
      b2 = b1;
      b1 = b;
    }
    y[i] = b1 - t * b2;
  }
}

// Evaluates a Chebyshev series.
void clenshaw_series_values_cpu(int n, int degree, const double *x, const double *c, double *y) {
  #pragma omp parallel for
  for (int i = 0; i < n; i++) {
    double b1 = 0, b2 = 0, t = x[i] - 1;
    for (int k = degree - 1; k >= 0; k--) {
      double b = c[k] + 2 * t * b1 - b2;
      b2 = b1;
      b1 = b;
    }
    y[i] = b1 - t * b2;
  }
}

// Evaluates a Chebyshev series.
void clenshaw_series_values_cpu_dynamic1(int n, int degree, const double *x, const double *c, double *y) {
  #pragma omp parallel for schedule(dynamic, 1)
  for (int i = 0; i < n; i++) {
    double b1 = 0, b2 = 0, t = x[i] - 1;
    for (int k = degree - 1; k >= 0; k--) {
      double b = c[k] + 2 * t * b1 - b2;
      b2 = b1;
      b1 = b;
    }
    y[i] = b1 - t * b2;
  }
}

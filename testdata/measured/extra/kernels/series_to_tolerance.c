// Sums a hyperbolic series until its terms vanish.
void series_to_tolerance_serial(int n, const double *x, double *y) {
  for (int i = 0; i < n; i++) {
    double term = 5 * x[i], s = term;
    int k = 1;
    while (term > 1e-15 * s) {
      term *= 25 * x[i] * x[i] / ((2 * k) * (2 * k + 1));
      s += term;
      k++;
    }
    y[i] = s;
  }
}

// Sums a hyperbolic series until its terms vanish.
void series_to_tolerance_cpu(int n, const double *x, double *y) {
  #pragma omp parallel for
  for (int i = 0; i < n; i++) {
    double term = 5 * x[i], s = term;
    int k = 1;
    while (term > 1e-15 * s) {
      term *= 25 * x[i] * x[i] / ((2 * k) * (2 * k + 1));
      s += term;
      k++;
    }
    y[i] = s;
  }
}

// Sums a hyperbolic series until its terms vanish.
void series_to_tolerance_cpu_dynamic1(int n, const double *x, double *y) {
  #pragma omp parallel for schedule(dynamic, 1)
  for (int i = 0; i < n; i++) {
    double term = 5 * x[i], s = term;
    int k = 1;
    while (term > 1e-15 * s) {
      term *= 25 * x[i] * x[i] / ((2 * k) * (2 * k + 1));
      s += term;
      k++;
    }
    y[i] = s;
  }
}

// Sums a hyperbolic series until its terms vanish.
void series_to_tolerance_cpu_guided(int n, const double *x, double *y) {
  #pragma omp parallel for schedule(guided)
  for (int i = 0; i < n; i++) {
    double term = 5 * x[i], s = term;
    int k = 1;
    while (term > 1e-15 * s) {
      term *= 25 * x[i] * x[i] / ((2 * k) * (2 * k + 1));
      s += term;
      k++;
    }
    y[i] = s;
  }
}

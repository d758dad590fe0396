// Takes one proximal step.
void soft_threshold_step_serial(int n, const double *x, const double *g, double *y) {
  for (int i = 0; i < n; i++) {
    double v = x[i] - g[i];
    if (v > 0.2)
      y[i] = v - 0.2;
    else if (v < -0.2)
      y[i] = v + 0.2;
    else
      y[i] = 0;
  }
}

// Takes one proximal step.
void soft_threshold_step_cpu(int n, const double *x, const double *g, double *y) {
  #pragma omp parallel for
  for (int i = 0; i < n; i++) {
    double v = x[i] - g[i];
    if (v > 0.2)
      y[i] = v - 0.2;
    else if (v < -0.2)
      y[i] = v + 0.2;
    else
      y[i] = 0;
  }
}

// Takes one proximal step.
void soft_threshold_step_cpu_simd(int n, const double *x, const double *g, double *y) {
  #pragma omp parallel for simd
  for (int i = 0; i < n; i++) {
    double v = x[i] - g[i];
    if (v > 0.2)
      y[i] = v - 0.2;
    else if (v < -0.2)
      y[i] = v + 0.2;
    else
      y[i] = 0;
  }
}

// Takes one proximal step.
void soft_threshold_step_cpu_dynamic64(int n, const double *x, const double *g, double *y) {
  #pragma omp parallel for schedule(dynamic, 64)
  for (int i = 0; i < n; i++) {
    double v = x[i] - g[i];
    if (v > 0.2)
      y[i] = v - 0.2;
    else if (v < -0.2)
      y[i] = v + 0.2;
    else
      y[i] = 0;
  }
}

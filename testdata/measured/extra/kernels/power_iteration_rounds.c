#include <math.h>

// Repeats a product and a scaling.
void power_iteration_rounds_serial(int n, int rounds, const double *a, double *x, double *y) {
  for (int t = 0; t < rounds; t++) {
    double s = 0;
    for (int i = 0; i < n; i++) {
      y[i] = 0;
      for (int j = 0; j < n; j++)
        y[i] += a[i * n + j] * x[j];
    }
    for (int i = 0; i < n; i++)
      s += y[i] * y[i];
    for (int i = 0; i < n; i++)
      x[i] = y[i] / sqrt(s);
  }
}

// Repeats a product and a scaling.
void power_iteration_rounds_cpu(int n, int rounds, const double *a, double *x, double *y) {
  for (int t = 0; t < rounds; t++) {
    double s = 0;
    #pragma omp parallel for
    for (int i = 0; i < n; i++) {
      y[i] = 0;
      for (int j = 0; j < n; j++)
        y[i] += a[i * n + j] * x[j];
    }
    #pragma omp parallel for reduction(+:s)
    for (int i = 0; i < n; i++)
      s += y[i] * y[i];
    #pragma omp parallel for
    for (int i = 0; i < n; i++)
      x[i] = y[i] / sqrt(s);
  }
}

// Repeats a product and a scaling.
void power_iteration_rounds_cpu_simd(int n, int rounds, const double *a, double *x, double *y) {
  for (int t = 0; t < rounds; t++) {
    double s = 0;
    #pragma omp parallel for
    for (int i = 0; i < n; i++) {
      y[i] = 0;
      for (int j = 0; j < n; j++)
        y[i] += a[i * n + j] * x[j];
    }
    #pragma omp parallel for simd reduction(+:s)
    for (int i = 0; i < n; i++)
      s += y[i] * y[i];
    #pragma omp parallel for simd
    for (int i = 0; i < n; i++)
      x[i] = y[i] / sqrt(s);
  }
}

// Repeats a product and a scaling.
void power_iteration_rounds_cpu_dynamic8(int n, int rounds, const double *a, double *x, double *y) {
  for (int t = 0; t < rounds; t++) {
    double s = 0;
    #pragma omp parallel for schedule(dynamic, 8)
    for (int i = 0; i < n; i++) {
      y[i] = 0;
      for (int j = 0; j < n; j++)
        y[i] += a[i * n + j] * x[j];
    }
    #pragma omp parallel for schedule(dynamic, 8) reduction(+:s)
    for (int i = 0; i < n; i++)
      s += y[i] * y[i];
    #pragma omp parallel for schedule(dynamic, 8)
    for (int i = 0; i < n; i++)
      x[i] = y[i] / sqrt(s);
  }
}

// Repeats a product and a scaling.
void power_iteration_rounds_cpu_inner(int n, int rounds, const double *a, double *x, double *y) {
  for (int t = 0; t < rounds; t++) {
    double s = 0;
    for (int i = 0; i < n; i++) {
      y[i] = 0;
      #pragma omp parallel for
      for (int j = 0; j < n; j++)
        #pragma omp atomic
        y[i] += a[i * n + j] * x[j];
    }
    #pragma omp parallel for reduction(+:s)
    for (int i = 0; i < n; i++)
      s += y[i] * y[i];
    #pragma omp parallel for
    for (int i = 0; i < n; i++)
      x[i] = y[i] / sqrt(s);
  }
}

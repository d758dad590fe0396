#include <math.h>

// Finds a root of each cubic.
void trigonometric_cubic_roots_serial(int n, const double *p, const double *q, double *root) {
  for (int i = 0; i < n; i++) {
    double d = q[i] * q[i] - p[i] * p[i] * p[i];
    root[i] = d > 0 ? cbrt(q[i] + sqrt(d)) + cbrt(q[i] - sqrt(d))
                    : 2 * sqrt(p[i]) * cos(acos(q[i] / (p[i] * sqrt(p[i]))) / 3);
  }
}

// Finds a root of each cubic.
void trigonometric_cubic_roots_cpu(int n, const double *p, const double *q, double *root) {
  #pragma omp parallel for
  for (int i = 0; i < n; i++) {
    double d = q[i] * q[i] - p[i] * p[i] * p[i];
    root[i] = d > 0 ? cbrt(q[i] + sqrt(d)) + cbrt(q[i] - sqrt(d))
                    : 2 * sqrt(p[i]) * cos(acos(q[i] / (p[i] * sqrt(p[i]))) / 3);
  }
}

// Finds a root of each cubic.
void trigonometric_cubic_roots_cpu_simd(int n, const double *p, const double *q, double *root) {
  #pragma omp parallel for simd
  for (int i = 0; i < n; i++) {
    double d = q[i] * q[i] - p[i] * p[i] * p[i];
    root[i] = d > 0 ? cbrt(q[i] + sqrt(d)) + cbrt(q[i] - sqrt(d))
                    : 2 * sqrt(p[i]) * cos(acos(q[i] / (p[i] * sqrt(p[i]))) / 3);
  }
}

// Finds a root of each cubic.
void trigonometric_cubic_roots_cpu_dynamic1(int n, const double *p, const double *q, double *root) {
  #pragma omp parallel for schedule(dynamic, 1)
  for (int i = 0; i < n; i++) {
    double d = q[i] * q[i] - p[i] * p[i] * p[i];
    root[i] = d > 0 ? cbrt(q[i] + sqrt(d)) + cbrt(q[i] - sqrt(d))
                    : 2 * sqrt(p[i]) * cos(acos(q[i] / (p[i] * sqrt(p[i]))) / 3);
  }
}

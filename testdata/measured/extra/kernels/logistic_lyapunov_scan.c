#include <math.h>

// Estimates the exponents of logistic maps.
void logistic_lyapunov_scan_serial(int n, int steps, float *exponent) {
  for (int i = 0; i < n; i++) {
    float r = 3.6f + 0.39f * i / n, x = 0.3f, s = 0;
    for (int t = 0; t < steps; t++) {
      x = r * x * (1 - x);
      s += logf(fabsf(r - 2 * r * x) + 1e-9f);
    }
    exponent[i] = s;
  }
}

// Estimates the exponents of logistic maps.
void logistic_lyapunov_scan_cpu(int n, int steps, float *exponent) {
  #pragma omp parallel for
  for (int i = 0; i < n; i++) {
    float r = 3.6f + 0.39f * i / n, x = 0.3f, s = 0;
    for (int t = 0; t < steps; t++) {
      x = r * x * (1 - x);
      s += logf(fabsf(r - 2 * r * x) + 1e-9f);
    }
    exponent[i] = s;
  }
}

// Estimates the exponents of logistic maps.
void logistic_lyapunov_scan_cpu_dynamic1(int n, int steps, float *exponent) {
  #pragma omp parallel for schedule(dynamic, 1)
  for (int i = 0; i < n; i++) {
    float r = 3.6f + 0.39f * i / n, x = 0.3f, s = 0;
    for (int t = 0; t < steps; t++) {
      x = r * x * (1 - x);
      s += logf(fabsf(r - 2 * r * x) + 1e-9f);
    }
    exponent[i] = s;
  }
}

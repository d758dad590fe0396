#include <math.h>

// Draws counts by multiplying uniforms.
void product_poisson_draws_serial(int n, const double *rate, int *count) {
  for (int i = 0; i < n; i++) {
    unsigned long r = i * 0x9E3779B97F4A7C15ul + 1;
    double p = 1, limit = exp(-6 * rate[i]);
    int k = 0;
    do {
      r ^= r << 13;
      r ^= r >> 7;
      r ^= r << 17;
      p *= (r >> 11) * 0x1p-53;
      k++;
    } while (p > limit);
    count[i] = k - 1;
  }
}

// Draws counts by multiplying uniforms.
void product_poisson_draws_cpu(int n, const double *rate, int *count) {
  #pragma omp parallel for
  for (int i = 0; i < n; i++) {
    unsigned long r = i * 0x9E3779B97F4A7C15ul + 1;
    double p = 1, limit = exp(-6 * rate[i]);
    int k = 0;
    do {
      r ^= r << 13;
      r ^= r >> 7;
      r ^= r << 17;
      p *= (r >> 11) * 0x1p-53;
      k++;
    } while (p > limit);
    count[i] = k - 1;
  }
}

// Draws counts by multiplying uniforms.
void product_poisson_draws_cpu_dynamic64(int n, const double *rate, int *count) {
  #pragma omp parallel for schedule(dynamic, 64)
  for (int i = 0; i < n; i++) {
    unsigned long r = i * 0x9E3779B97F4A7C15ul + 1;
    double p = 1, limit = exp(-6 * rate[i]);
    int k = 0;
    do {
      r ^= r << 13;
      r ^= r >> 7;
      r ^= r << 17;
      p *= (r >> 11) * 0x1p-53;
      k++;
    } while (p > limit);
    count[i] = k - 1;
  }
}

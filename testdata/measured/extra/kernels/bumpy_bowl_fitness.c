#include <math.h>

// Scores a population on Rastrigin's function.
void bumpy_bowl_fitness_serial(int n, int d, const double *x, double *f) {
  for (int i = 0; i < n; i++) {
    f[i] = 10 * d;
    for (int k = 0; k < d; k++)
      f[i] += x[i * d + k] * x[i * d + k] - 10 * cos(6.283185 * x[i * d + k]);
  }
}

// Scores a population on Rastrigin's function.
void bumpy_bowl_fitness_cpu(int n, int d, const double *x, double *f) {
  #pragma omp parallel for
  for (int i = 0; i < n; i++) {
    f[i] = 10 * d;
    for (int k = 0; k < d; k++)
      f[i] += x[i * d + k] * x[i * d + k] - 10 * cos(6.283185 * x[i * d + k]);
  }
}

// Scores a population on Rastrigin's function.
void bumpy_bowl_fitness_cpu_dynamic8(int n, int d, const double *x, double *f) {
  #pragma omp parallel for schedule(dynamic, 8)
  for (int i = 0; i < n; i++) {
    f[i] = 10 * d;
    for (int k = 0; k < d; k++)
      f[i] += x[i * d + k] * x[i * d + k] - 10 * cos(6.283185 * x[i * d + k]);
  }
}

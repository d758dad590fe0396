#include <math.h>

// Scales each column to unit length.
void column_unit_scaling_serial(int n, int m, const float *a, float *b) {
  for (int j = 0; j < m; j++) {
    float s = 0;
    for (int i = 0; i < n; i++)
      s += a[i * m + j] * a[i * m + j];
    for (int i = 0; i < n; i++)
      b[i * m + j] = a[i * m + j] / sqrtf(s);
  }
}

// Scales each column to unit length.
void column_unit_scaling_cpu(int n, int m, const float *a, float *b) {
  #pragma omp parallel for
  for (int j = 0; j < m; j++) {
    float s = 0;
    for (int i = 0; i < n; i++)
      s += a[i * m + j] * a[i * m + j];
    for (int i = 0; i < n; i++)
      b[i * m + j] = a[i * m + j] / sqrtf(s);
  }
}

// Scales each column to unit length.
void column_unit_scaling_cpu_simd(int n, int m, const float *a, float *b) {
  #pragma omp parallel for
  for (int j = 0; j < m; j++) {
    float s = 0;
    #pragma omp simd reduction(+:s)
    for (int i = 0; i < n; i++)
      s += a[i * m + j] * a[i * m + j];
    #pragma omp simd
    for (int i = 0; i < n; i++)
      b[i * m + j] = a[i * m + j] / sqrtf(s);
  }
}

// Scales each column to unit length.
void column_unit_scaling_cpu_dynamic1(int n, int m, const float *a, float *b) {
  #pragma omp parallel for schedule(dynamic, 1)
  for (int j = 0; j < m; j++) {
    float s = 0;
    for (int i = 0; i < n; i++)
      s += a[i * m + j] * a[i * m + j];
    for (int i = 0; i < n; i++)
      b[i * m + j] = a[i * m + j] / sqrtf(s);
  }
}

// Scales each column to unit length.
void column_unit_scaling_cpu_inner(int n, int m, const float *a, float *b) {
  for (int j = 0; j < m; j++) {
    float s = 0;
    #pragma omp parallel for reduction(+:s)
    for (int i = 0; i < n; i++)
      s += a[i * m + j] * a[i * m + j];
    #pragma omp parallel for
    for (int i = 0; i < n; i++)
      b[i * m + j] = a[i * m + j] / sqrtf(s);
  }
}

// Swaps two axes, finding coordinates by division.
// loopcast: array x[a * b * c], y[a * b * c]
void flat_index_permute_serial(int a, int b, int c, const float *x, float *y) {
  for (int i = 0; i < a * b * c; i++) {
    int k = i % c, j = i / c % a, l = i / c / a;
    y[i] = x[(j * b + l) * c + k];
  }
}

// Swaps two axes, finding coordinates by division.
// loopcast: array x[a * b * c], y[a * b * c]
void flat_index_permute_cpu(int a, int b, int c, const float *x, float *y) {
  #pragma omp parallel for
  for (int i = 0; i < a * b * c; i++) {
    int k = i % c, j = i / c % a, l = i / c / a;
    y[i] = x[(j * b + l) * c + k];
  }
}

// Swaps two axes, finding coordinates by division.
// loopcast: array x[a * b * c], y[a * b * c]
void flat_index_permute_cpu_simd(int a, int b, int c, const float *x, float *y) {
  #pragma omp parallel for simd
  for (int i = 0; i < a * b * c; i++) {
    int k = i % c, j = i / c % a, l = i / c / a;
    y[i] = x[(j * b + l) * c + k];
  }
}

// Swaps two axes, finding coordinates by division.
// loopcast: array x[a * b * c], y[a * b * c]
void flat_index_permute_cpu_dynamic1(int a, int b, int c, const float *x, float *y) {
  #pragma omp parallel for schedule(dynamic, 1)
  for (int i = 0; i < a * b * c; i++) {
    int k = i % c, j = i / c % a, l = i / c / a;
    y[i] = x[(j * b + l) * c + k];
  }
}

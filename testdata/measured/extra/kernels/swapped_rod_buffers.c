// Diffuses along a rod, swapping buffers.
// loopcast: array a[n + 2], b[n + 2]
void swapped_rod_buffers_serial(int n, int steps, double *a, double *b) {
  for (int t = 0; t < steps; t++) {
    for (int i = 1; i <= n; i++)
      b[i] = 0.5 * a[i] + 0.25 * (a[i - 1] + a[i + 1]);
    double *c = a;
    a = b;
    b = c;
  }
}

// Diffuses along a rod, swapping buffers.
// loopcast: array a[n + 2], b[n + 2]
void swapped_rod_buffers_cpu(int n, int steps, double *a, double *b) {
  for (int t = 0; t < steps; t++) {
    #pragma omp parallel for
    for (int i = 1; i <= n; i++)
      b[i] = 0.5 * a[i] + 0.25 * (a[i - 1] + a[i + 1]);
    double *c = a;
    a = b;
    b = c;
  }
}

// Diffuses along a rod, swapping buffers.
// loopcast: array a[n + 2], b[n + 2]
void swapped_rod_buffers_cpu_simd(int n, int steps, double *a, double *b) {
  for (int t = 0; t < steps; t++) {
    #pragma omp parallel for simd
    for (int i = 1; i <= n; i++)
      b[i] = 0.5 * a[i] + 0.25 * (a[i - 1] + a[i + 1]);
    double *c = a;
    a = b;
    b = c;
  }
}

// Diffuses along a rod, swapping buffers.
// loopcast: array a[n + 2], b[n + 2]
void swapped_rod_buffers_cpu_dynamic8(int n, int steps, double *a, double *b) {
  for (int t = 0; t < steps; t++) {
    #pragma omp parallel for schedule(dynamic, 8)
    for (int i = 1; i <= n; i++)
      b[i] = 0.5 * a[i] + 0.25 * (a[i - 1] + a[i + 1]);
    double *c = a;
    a = b;
    b = c;
  }
}

// Adds each spring's force to both ends.
// loopcast: array a[3 * n] index(n), b[3 * n] index(n), x[n], force[n]
void spring_edge_forces_serial(int n, const int *a, const int *b, const double *x, double *force) {
  for (int e = 0; e < 3 * n; e++) {
    double f = 0.1 * (x[a[e]] - x[b[e]]);
    force[a[e]] -= f;
    force[b[e]] += f;
  }
}

// Adds each spring's force to both ends.
// loopcast: array a[3 * n] index(n), b[3 * n] index(n), x[n], force[n]
void spring_edge_forces_cpu(int n, const int *a, const int *b, const double *x, double *force) {
  #pragma omp parallel for
  for (int e = 0; e < 3 * n; e++) {
    double f = 0.1 * (x[a[e]] - x[b[e]]);
    #pragma omp atomic
    force[a[e]] -= f;
    #pragma omp atomic
    force[b[e]] += f;
  }
}

// Adds each spring's force to both ends.
// loopcast: array a[3 * n] index(n), b[3 * n] index(n), x[n], force[n]
void spring_edge_forces_cpu_dynamic1(int n, const int *a, const int *b, const double *x, double *force) {
  #pragma omp parallel for schedule(dynamic, 1)
  for (int e = 0; e < 3 * n; e++) {
    double f = 0.1 * (x[a[e]] - x[b[e]]);
    #pragma omp atomic
    force[a[e]] -= f;
    #pragma omp atomic
    force[b[e]] += f;
  }
}

// Tests a contrast under many shuffles.
// loopcast: array order[n * m] index(m), x[m]
void shuffled_label_contrasts_serial(int n, int m, const int *order, const double *x, double *stat) {
  for (int p = 0; p < n; p++) {
    double s = 0;
    for (int i = 0; i < m; i++)
      s += (i & 1 ? 1 : -1) * x[order[p * m + i]];
    stat[p] = s;
  }
}

// Tests a contrast under many shuffles.
// loopcast: array order[n * m] index(m), x[m]
void shuffled_label_contrasts_cpu(int n, int m, const int *order, const double *x, double *stat) {
  #pragma omp parallel for
  for (int p = 0; p < n; p++) {
    double s = 0;
    for (int i = 0; i < m; i++)
      s += (i & 1 ? 1 : -1) * x[order[p * m + i]];
    stat[p] = s;
  }
}

// Tests a contrast under many shuffles.
// loopcast: array order[n * m] index(m), x[m]
void shuffled_label_contrasts_cpu_simd(int n, int m, const int *order, const double *x, double *stat) {
  #pragma omp parallel for
  for (int p = 0; p < n; p++) {
    double s = 0;
    #pragma omp simd reduction(+:s)
    for (int i = 0; i < m; i++)
      s += (i & 1 ? 1 : -1) * x[order[p * m + i]];
    stat[p] = s;
  }
}

// Tests a contrast under many shuffles.
// loopcast: array order[n * m] index(m), x[m]
void shuffled_label_contrasts_cpu_dynamic64(int n, int m, const int *order, const double *x, double *stat) {
  #pragma omp parallel for schedule(dynamic, 64)
  for (int p = 0; p < n; p++) {
    double s = 0;
    for (int i = 0; i < m; i++)
      s += (i & 1 ? 1 : -1) * x[order[p * m + i]];
    stat[p] = s;
  }
}

// Tests a contrast under many shuffles.
// loopcast: array order[n * m] index(m), x[m]
void shuffled_label_contrasts_simd(int n, int m, const int *order, const double *x, double *stat) {
  for (int p = 0; p < n; p++) {
    double s = 0;
    #pragma omp simd reduction(+:s)
    for (int i = 0; i < m; i++)
      s += (i & 1 ? 1 : -1) * x[order[p * m + i]];
    stat[p] = s;
  }
}

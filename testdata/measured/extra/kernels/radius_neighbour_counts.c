// Counts the points within a radius.
void radius_neighbour_counts_serial(int n, int d, const double *x, int *count) {
  for (int i = 0; i < n; i++) {
    int c = 0;
    for (int j = 0; j < n; j++) {
      double s = 0;
      for (int k = 0; k < d; k++)
        s += (x[i * d + k] - x[j * d + k]) * (x[i * d + k] - x[j * d + k]);
      if (s < d / 8.0)
        c++;
    }
    count[i] = c;
  }
}

// Counts the points within a radius.
void radius_neighbour_counts_cpu(int n, int d, const double *x, int *count) {
  #pragma omp parallel for
  for (int i = 0; i < n; i++) {
    int c = 0;
    for (int j = 0; j < n; j++) {
      double s = 0;
      for (int k = 0; k < d; k++)
        s += (x[i * d + k] - x[j * d + k]) * (x[i * d + k] - x[j * d + k]);
      if (s < d / 8.0)
        c++;
    }
    count[i] = c;
  }
}

// Counts the points within a radius.
void radius_neighbour_counts_cpu_simd(int n, int d, const double *x, int *count) {
  #pragma omp parallel for
  for (int i = 0; i < n; i++) {
    int c = 0;
    for (int j = 0; j < n; j++) {
      double s = 0;
      #pragma omp simd reduction(+:s)
      for (int k = 0; k < d; k++)
        s += (x[i * d + k] - x[j * d + k]) * (x[i * d + k] - x[j * d + k]);
      if (s < d / 8.0)
        c++;
    }
    count[i] = c;
  }
}

// Counts the points within a radius.
void radius_neighbour_counts_cpu_dynamic8(int n, int d, const double *x, int *count) {
  #pragma omp parallel for schedule(dynamic, 8)
  for (int i = 0; i < n; i++) {
    int c = 0;
    for (int j = 0; j < n; j++) {
      double s = 0;
      for (int k = 0; k < d; k++)
        s += (x[i * d + k] - x[j * d + k]) * (x[i * d + k] - x[j * d + k]);
      if (s < d / 8.0)
        c++;
    }
    count[i] = c;
  }
}

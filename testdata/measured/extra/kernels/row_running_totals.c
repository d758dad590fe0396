// Takes a running total along each row.
void row_running_totals_serial(int n, int m, const int *in, long *out) {
  for (int r = 0; r < n; r++) {
    long s = 0;
    for (int j = 0; j < m; j++) {
      s += in[r * m + j];
      out[r * m + j] = s;
    }
  }
}

// Takes a running total along each row.
void row_running_totals_cpu(int n, int m, const int *in, long *out) {
  #pragma omp parallel for
  for (int r = 0; r < n; r++) {
    long s = 0;
    for (int j = 0; j < m; j++) {
      s += in[r * m + j];
      out[r * m + j] = s;
    }
  }
}

// Takes a running total along each row.
void row_running_totals_cpu_dynamic1(int n, int m, const int *in, long *out) {
  #pragma omp parallel for schedule(dynamic, 1)
  for (int r = 0; r < n; r++) {
    long s = 0;
    for (int j = 0; j < m; j++) {
      s += in[r * m + j];
      out[r * m + j] = s;
    }
  }
}

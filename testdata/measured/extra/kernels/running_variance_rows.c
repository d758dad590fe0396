// Updates each row's mean and variance in one pass.
void running_variance_rows_serial(int n, int m, const double *x, double *var) {
  for (int r = 0; r < n; r++) {
    double mean = 0, q = 0;
    for (int j = 0; j < m; j++) {
      double d = x[r * m + j] - mean;
      mean += d / (j + 1);
      q += d * (x[r * m + j] - mean);
    }
    var[r] = q / m;
  }
}

// Updates each row's mean and variance in one pass.
void running_variance_rows_cpu(int n, int m, const double *x, double *var) {
  #pragma omp parallel for
  for (int r = 0; r < n; r++) {
    double mean = 0, q = 0;
    for (int j = 0; j < m; j++) {
      double d = x[r * m + j] - mean;
      mean += d / (j + 1);
      q += d * (x[r * m + j] - mean);
    }
    var[r] = q / m;
  }
}

// Updates each row's mean and variance in one pass.
void running_variance_rows_cpu_dynamic1(int n, int m, const double *x, double *var) {
  #pragma omp parallel for schedule(dynamic, 1)
  for (int r = 0; r < n; r++) {
    double mean = 0, q = 0;
    for (int j = 0; j < m; j++) {
      double d = x[r * m + j] - mean;
      mean += d / (j + 1);
      q += d * (x[r * m + j] - mean);
    }
    var[r] = q / m;
  }
}

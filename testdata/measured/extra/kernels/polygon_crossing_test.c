// Tests points against a polygon.
void polygon_crossing_test_serial(int n, int m, const double *x, const double *y, const double *px, const double *py,
                                  char *inside) {
  for (int i = 0; i < n; i++) {
    int in = 0;
    for (int j = 1; j < m; j++)
      if ((py[j] > y[i]) != (py[j - 1] > y[i]) &&
          x[i] < (px[j - 1] - px[j]) * (y[i] - py[j]) / (py[j - 1] - py[j]) + px[j])
        in = !in;
    inside[i] = in;
  }
}

// Tests points against a polygon.
void polygon_crossing_test_cpu(int n, int m, const double *x, const double *y, const double *px, const double *py,
                                  char *inside) {
  #pragma omp parallel for
  for (int i = 0; i < n; i++) {
    int in = 0;
    for (int j = 1; j < m; j++)
      if ((py[j] > y[i]) != (py[j - 1] > y[i]) &&
          x[i] < (px[j - 1] - px[j]) * (y[i] - py[j]) / (py[j - 1] - py[j]) + px[j])
        in = !in;
    inside[i] = in;
  }
}

// Tests points against a polygon.
void polygon_crossing_test_cpu_dynamic1(int n, int m, const double *x, const double *y, const double *px, const double *py,
                                  char *inside) {
  #pragma omp parallel for schedule(dynamic, 1)
  for (int i = 0; i < n; i++) {
    int in = 0;
    for (int j = 1; j < m; j++)
      if ((py[j] > y[i]) != (py[j - 1] > y[i]) &&
          x[i] < (px[j - 1] - px[j]) * (y[i] - py[j]) / (py[j - 1] - py[j]) + px[j])
        in = !in;
    inside[i] = in;
  }
}

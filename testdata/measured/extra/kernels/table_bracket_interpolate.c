// Interpolates in a table, found by walking.
// loopcast: array knot[65] offsets(1000), value[65], x[n] range(0, 999)
void table_bracket_interpolate_serial(int n, const int *x, const int *knot, const double *value, double *y) {
  for (int i = 0; i < n; i++) {
    int k = 0;
    while (k < 63 && knot[k + 1] <= x[i])
      k++;
    y[i] = value[k] + (value[k + 1] - value[k]) * (x[i] - knot[k]) / (knot[k + 1] - knot[k] + 1);
  }
}

// Interpolates in a table, found by walking.
// loopcast: array knot[65] offsets(1000), value[65], x[n] range(0, 999)
void table_bracket_interpolate_cpu(int n, const int *x, const int *knot, const double *value, double *y) {
  #pragma omp parallel for
  for (int i = 0; i < n; i++) {
    int k = 0;
    while (k < 63 && knot[k + 1] <= x[i])
      k++;
    y[i] = value[k] + (value[k + 1] - value[k]) * (x[i] - knot[k]) / (knot[k + 1] - knot[k] + 1);
  }
}

// Interpolates in a table, found by walking.
// loopcast: array knot[65] offsets(1000), value[65], x[n] range(0, 999)
void table_bracket_interpolate_cpu_dynamic8(int n, const int *x, const int *knot, const double *value, double *y) {
  #pragma omp parallel for schedule(dynamic, 8)
  for (int i = 0; i < n; i++) {
    int k = 0;
    while (k < 63 && knot[k + 1] <= x[i])
      k++;
    y[i] = value[k] + (value[k + 1] - value[k]) * (x[i] - knot[k]) / (knot[k + 1] - knot[k] + 1);
  }
}

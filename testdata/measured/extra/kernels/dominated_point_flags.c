// Marks the points that another beats in three ways.
void dominated_point_flags_serial(int n, const float *p, char *beaten) {
  for (int i = 0; i < n; i++) {
    beaten[i] = 0;
    for (int j = 0; j < n; j++)
      if (p[3 * j] > p[3 * i] && p[3 * j + 1] > p[3 * i + 1] && p[3 * j + 2] > p[3 * i + 2]) {
        beaten[i] = 1;
        break;
      }
  }
}

// Marks the points that another beats in three ways.
void dominated_point_flags_cpu(int n, const float *p, char *beaten) {
  #pragma omp parallel for
  for (int i = 0; i < n; i++) {
    beaten[i] = 0;
    for (int j = 0; j < n; j++)
      if (p[3 * j] > p[3 * i] && p[3 * j + 1] > p[3 * i + 1] && p[3 * j + 2] > p[3 * i + 2]) {
        beaten[i] = 1;
        break;
      }
  }
}

// Marks the points that another beats in three ways.
void dominated_point_flags_cpu_dynamic1(int n, const float *p, char *beaten) {
  #pragma omp parallel for schedule(dynamic, 1)
  for (int i = 0; i < n; i++) {
    beaten[i] = 0;
    for (int j = 0; j < n; j++)
      if (p[3 * j] > p[3 * i] && p[3 * j + 1] > p[3 * i + 1] && p[3 * j + 2] > p[3 * i + 2]) {
        beaten[i] = 1;
        break;
      }
  }
}

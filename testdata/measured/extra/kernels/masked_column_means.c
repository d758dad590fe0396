// Averages each column's valid cells.
void masked_column_means_serial(int n, int m, const float *x, const char *flag, float *mean) {
  for (int j = 0; j < m; j++) {
    float s = 0;
    int c = 0;
    for (int i = 0; i < n; i++)
      if (flag[i * m + j] > 9) {
        s += x[i * m + j];
        c++;
      }
    mean[j] = c ? s / c : 0;
  }
}

// Averages each column's valid cells.
void masked_column_means_cpu(int n, int m, const float *x, const char *flag, float *mean) {
  #pragma omp parallel for
  for (int j = 0; j < m; j++) {
    float s = 0;
    int c = 0;
    for (int i = 0; i < n; i++)
      if (flag[i * m + j] > 9) {
        s += x[i * m + j];
        c++;
      }
    mean[j] = c ? s / c : 0;
  }
}

// Averages each column's valid cells.
void masked_column_means_cpu_simd(int n, int m, const float *x, const char *flag, float *mean) {
  #pragma omp parallel for
  for (int j = 0; j < m; j++) {
    float s = 0;
    int c = 0;
    #pragma omp simd reduction(+:s,c)
    for (int i = 0; i < n; i++)
      if (flag[i * m + j] > 9) {
        s += x[i * m + j];
        c++;
      }
    mean[j] = c ? s / c : 0;
  }
}

// Averages each column's valid cells.
void masked_column_means_cpu_dynamic1(int n, int m, const float *x, const char *flag, float *mean) {
  #pragma omp parallel for schedule(dynamic, 1)
  for (int j = 0; j < m; j++) {
    float s = 0;
    int c = 0;
    for (int i = 0; i < n; i++)
      if (flag[i * m + j] > 9) {
        s += x[i * m + j];
        c++;
      }
    mean[j] = c ? s / c : 0;
  }
}

// Averages each column's valid cells.
void masked_column_means_cpu_guided(int n, int m, const float *x, const char *flag, float *mean) {
  #pragma omp parallel for schedule(guided)
  for (int j = 0; j < m; j++) {
    float s = 0;
    int c = 0;
    for (int i = 0; i < n; i++)
      if (flag[i * m + j] > 9) {
        s += x[i * m + j];
        c++;
      }
    mean[j] = c ? s / c : 0;
  }
}

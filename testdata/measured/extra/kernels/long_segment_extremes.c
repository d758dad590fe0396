// Finds the greatest of segments of about 200.
// loopcast: array start[n + 1] offsets(200 * n), v[200 * n]
void long_segment_extremes_serial(int n, const int *start, const int *v, int *most) {
  for (int s = 0; s < n; s++) {
    int m = 0;
    for (int k = start[s]; k < start[s + 1]; k++)
      if (v[k] > m)
        m = v[k];
    most[s] = m;
  }
}

// Finds the greatest of segments of about 200.
// loopcast: array start[n + 1] offsets(200 * n), v[200 * n]
void long_segment_extremes_cpu(int n, const int *start, const int *v, int *most) {
  #pragma omp parallel for
  for (int s = 0; s < n; s++) {
    int m = 0;
    for (int k = start[s]; k < start[s + 1]; k++)
      if (v[k] > m)
        m = v[k];
    most[s] = m;
  }
}

// Finds the greatest of segments of about 200.
// loopcast: array start[n + 1] offsets(200 * n), v[200 * n]
void long_segment_extremes_cpu_simd(int n, const int *start, const int *v, int *most) {
  #pragma omp parallel for
  for (int s = 0; s < n; s++) {
    int m = 0;
    #pragma omp simd reduction(max:m)
    for (int k = start[s]; k < start[s + 1]; k++)
      if (v[k] > m)
        m = v[k];
    most[s] = m;
  }
}

// Finds the greatest of segments of about 200.
// loopcast: array start[n + 1] offsets(200 * n), v[200 * n]
void long_segment_extremes_cpu_dynamic64(int n, const int *start, const int *v, int *most) {
  #pragma omp parallel for schedule(dynamic, 64)
  for (int s = 0; s < n; s++) {
    int m = 0;
    for (int k = start[s]; k < start[s + 1]; k++)
      if (v[k] > m)
        m = v[k];
    most[s] = m;
  }
}

// Counts triangles in a dense matrix.
// loopcast: array a[n * n] range(0, 1)
long dense_triangle_census_serial(int n, const char *a) {
  long count = 0;
  for (int i = 0; i < n; i++)
    for (int j = i + 1; j < n; j++)
      if (a[i * n + j])
        for (int k = j + 1; k < n; k++)
          count += a[i * n + k] & a[j * n + k];
  return count;
}

// Counts triangles in a dense matrix.
// loopcast: array a[n * n] range(0, 1)
long dense_triangle_census_cpu(int n, const char *a) {
  long count = 0;
  #pragma omp parallel for reduction(+:count)
  for (int i = 0; i < n; i++)
    for (int j = i + 1; j < n; j++)
      if (a[i * n + j])
        for (int k = j + 1; k < n; k++)
          count += a[i * n + k] & a[j * n + k];
  return count;
}

// Counts triangles in a dense matrix.
// loopcast: array a[n * n] range(0, 1)
long dense_triangle_census_cpu_simd(int n, const char *a) {
  long count = 0;
  #pragma omp parallel for reduction(+:count)
  for (int i = 0; i < n; i++)
    for (int j = i + 1; j < n; j++)
      if (a[i * n + j])
        #pragma omp simd reduction(+:count)
        for (int k = j + 1; k < n; k++)
          count += a[i * n + k] & a[j * n + k];
  return count;
}

// Counts triangles in a dense matrix.
// loopcast: array a[n * n] range(0, 1)
long dense_triangle_census_cpu_dynamic64(int n, const char *a) {
  long count = 0;
  #pragma omp parallel for schedule(dynamic, 64) reduction(+:count)
  for (int i = 0; i < n; i++)
    for (int j = i + 1; j < n; j++)
      if (a[i * n + j])
        for (int k = j + 1; k < n; k++)
          count += a[i * n + k] & a[j * n + k];
  return count;
}

// Counts triangles in a dense matrix.
// loopcast: array a[n * n] range(0, 1)
long dense_triangle_census_cpu_guided(int n, const char *a) {
  long count = 0;
  #pragma omp parallel for schedule(guided) reduction(+:count)
  for (int i = 0; i < n; i++)
    for (int j = i + 1; j < n; j++)
      if (a[i * n + j])
        for (int k = j + 1; k < n; k++)
          count += a[i * n + k] & a[j * n + k];
  return count;
}

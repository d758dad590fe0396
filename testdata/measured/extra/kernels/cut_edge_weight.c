// Sums the edges between parts.
// loopcast: array a[5 * n] index(n), b[5 * n] index(n), part[n] range(0, 3)
long cut_edge_weight_serial(int n, const int *a, const int *b, const char *part, const int *w) {
  long cut = 0;
  for (int e = 0; e < 5 * n; e++)
    if (part[a[e]] != part[b[e]])
      cut += w[e];
  return cut;
}

// Sums the edges between parts.
// loopcast: array a[5 * n] index(n), b[5 * n] index(n), part[n] range(0, 3)
long cut_edge_weight_cpu(int n, const int *a, const int *b, const char *part, const int *w) {
  long cut = 0;
  #pragma omp parallel for reduction(+:cut)
  for (int e = 0; e < 5 * n; e++)
    if (part[a[e]] != part[b[e]])
      cut += w[e];
  return cut;
}

// Sums the edges between parts.
// loopcast: array a[5 * n] index(n), b[5 * n] index(n), part[n] range(0, 3)
long cut_edge_weight_cpu_simd(int n, const int *a, const int *b, const char *part, const int *w) {
  long cut = 0;
  #pragma omp parallel for simd reduction(+:cut)
  for (int e = 0; e < 5 * n; e++)
    if (part[a[e]] != part[b[e]])
      cut += w[e];
  return cut;
}

// Sums the edges between parts.
// loopcast: array a[5 * n] index(n), b[5 * n] index(n), part[n] range(0, 3)
long cut_edge_weight_cpu_dynamic8(int n, const int *a, const int *b, const char *part, const int *w) {
  long cut = 0;
  #pragma omp parallel for schedule(dynamic, 8) reduction(+:cut)
  for (int e = 0; e < 5 * n; e++)
    if (part[a[e]] != part[b[e]])
      cut += w[e];
  return cut;
}

// Sums the weights two steps from each node.
// loopcast: array start[n + 1] offsets(6 * n), edge[6 * n] index(n), w[n]
void second_ring_degrees_serial(int n, const int *start, const int *edge, const float *w, float *out) {
  for (int v = 0; v < n; v++) {
    float s = 0;
    for (int e = start[v]; e < start[v + 1]; e++)
      for (int f = start[edge[e]]; f < start[edge[e] + 1]; f++)
        s += w[edge[f]];
    out[v] = s;
  }
}

// Sums the weights two steps from each node.
// loopcast: array start[n + 1] offsets(6 * n), edge[6 * n] index(n), w[n]
void second_ring_degrees_cpu(int n, const int *start, const int *edge, const float *w, float *out) {
  #pragma omp parallel for
  for (int v = 0; v < n; v++) {
    float s = 0;
    for (int e = start[v]; e < start[v + 1]; e++)
      for (int f = start[edge[e]]; f < start[edge[e] + 1]; f++)
        s += w[edge[f]];
    out[v] = s;
  }
}

// Sums the weights two steps from each node.
// loopcast: array start[n + 1] offsets(6 * n), edge[6 * n] index(n), w[n]
void second_ring_degrees_cpu_simd(int n, const int *start, const int *edge, const float *w, float *out) {
  #pragma omp parallel for
  for (int v = 0; v < n; v++) {
    float s = 0;
    for (int e = start[v]; e < start[v + 1]; e++)
      #pragma omp simd reduction(+:s)
      for (int f = start[edge[e]]; f < start[edge[e] + 1]; f++)
        s += w[edge[f]];
    out[v] = s;
  }
}

// Sums the weights two steps from each node.
// loopcast: array start[n + 1] offsets(6 * n), edge[6 * n] index(n), w[n]
void second_ring_degrees_cpu_dynamic8(int n, const int *start, const int *edge, const float *w, float *out) {
  #pragma omp parallel for schedule(dynamic, 8)
  for (int v = 0; v < n; v++) {
    float s = 0;
    for (int e = start[v]; e < start[v + 1]; e++)
      for (int f = start[edge[e]]; f < start[edge[e] + 1]; f++)
        s += w[edge[f]];
    out[v] = s;
  }
}

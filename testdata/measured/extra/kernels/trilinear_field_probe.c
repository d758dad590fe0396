// Reads a field at each particle.
// loopcast: array field[262144]
void trilinear_field_probe_serial(int n, const float *x, const float *y, const float *z, const float *field,
                                  float *out) {
  for (int p = 0; p < n; p++) {
    float u = 62 * (x[p] - 0.5f), v = 62 * (y[p] - 0.5f), w = 62 * (z[p] - 0.5f), s = 0;
    int i = u, j = v, k = w;
    for (int a = 0; a < 2; a++)
      for (int b = 0; b < 2; b++)
        for (int c = 0; c < 2; c++)
          s += field[((i + a) * 64 + j + b) * 64 + k + c] * (a ? u - i : 1 - u + i) * (b ? v - j : 1 - v + j) *
               (c ? w - k : 1 - w + k);
    out[p] = s;
  }
}

// Reads a field at each particle.
// loopcast: array field[262144]
void trilinear_field_probe_cpu(int n, const float *x, const float *y, const float *z, const float *field,
                                  float *out) {
  #pragma omp parallel for
  for (int p = 0; p < n; p++) {
    float u = 62 * (x[p] - 0.5f), v = 62 * (y[p] - 0.5f), w = 62 * (z[p] - 0.5f), s = 0;
    int i = u, j = v, k = w;
    for (int a = 0; a < 2; a++)
      for (int b = 0; b < 2; b++)
        for (int c = 0; c < 2; c++)
          s += field[((i + a) * 64 + j + b) * 64 + k + c] * (a ? u - i : 1 - u + i) * (b ? v - j : 1 - v + j) *
               (c ? w - k : 1 - w + k);
    out[p] = s;
  }
}

// Reads a field at each particle.
// loopcast: array field[262144]
void trilinear_field_probe_cpu_interchange(int n, const float *x, const float *y, const float *z, const float *field,
                                  float *out) {
  #pragma omp parallel for
  for (int p = 0; p < n; p++) {
    float u = 62 * (x[p] - 0.5f), v = 62 * (y[p] - 0.5f), w = 62 * (z[p] - 0.5f), s = 0;
    int i = u, j = v, k = w;
    for (int a = 0; a < 2; a++)
      for (int c = 0; c < 2; c++)
        for (int b = 0; b < 2; b++)
          s += field[((i + a) * 64 + j + b) * 64 + k + c] * (a ? u - i : 1 - u + i) * (b ? v - j : 1 - v + j) *
               (c ? w - k : 1 - w + k);
    out[p] = s;
  }
}

// Reads a field at each particle.
// loopcast: array field[262144]
void trilinear_field_probe_cpu_simd(int n, const float *x, const float *y, const float *z, const float *field,
                                  float *out) {
  #pragma omp parallel for
  for (int p = 0; p < n; p++) {
    float u = 62 * (x[p] - 0.5f), v = 62 * (y[p] - 0.5f), w = 62 * (z[p] - 0.5f), s = 0;
    int i = u, j = v, k = w;
    for (int a = 0; a < 2; a++)
      for (int b = 0; b < 2; b++)
        #pragma omp simd reduction(+:s)
        for (int c = 0; c < 2; c++)
          s += field[((i + a) * 64 + j + b) * 64 + k + c] * (a ? u - i : 1 - u + i) * (b ? v - j : 1 - v + j) *
               (c ? w - k : 1 - w + k);
    out[p] = s;
  }
}

// Reads a field at each particle.
// loopcast: array field[262144]
void trilinear_field_probe_cpu_dynamic64(int n, const float *x, const float *y, const float *z, const float *field,
                                  float *out) {
  #pragma omp parallel for schedule(dynamic, 64)
  for (int p = 0; p < n; p++) {
    float u = 62 * (x[p] - 0.5f), v = 62 * (y[p] - 0.5f), w = 62 * (z[p] - 0.5f), s = 0;
    int i = u, j = v, k = w;
    for (int a = 0; a < 2; a++)
      for (int b = 0; b < 2; b++)
        for (int c = 0; c < 2; c++)
          s += field[((i + a) * 64 + j + b) * 64 + k + c] * (a ? u - i : 1 - u + i) * (b ? v - j : 1 - v + j) *
               (c ? w - k : 1 - w + k);
    out[p] = s;
  }
}

// Reads a field at each particle.
// loopcast: array field[262144]
void trilinear_field_probe_interchange(int n, const float *x, const float *y, const float *z, const float *field,
                                  float *out) {
  for (int p = 0; p < n; p++) {
    float u = 62 * (x[p] - 0.5f), v = 62 * (y[p] - 0.5f), w = 62 * (z[p] - 0.5f), s = 0;
    int i = u, j = v, k = w;
    for (int a = 0; a < 2; a++)
      for (int c = 0; c < 2; c++)
        for (int b = 0; b < 2; b++)
          s += field[((i + a) * 64 + j + b) * 64 + k + c] * (a ? u - i : 1 - u + i) * (b ? v - j : 1 - v + j) *
               (c ? w - k : 1 - w + k);
    out[p] = s;
  }
}

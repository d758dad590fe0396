// Keeps each row's large values.
// loopcast: array out[n * m]
void row_stream_compaction_serial(int n, int m, const float *in, float *out, int *kept) {
  for (int r = 0; r < n; r++) {
    float row[64];
    int count = 0;
    for (int j = 0; j < m; j++)
      if (in[r * m + j] > 1.0f)
        row[count++ & 63] = in[r * m + j];
    kept[r] = count;
    out[r * m] = count ? row[(count - 1) & 63] : 0;
  }
}

// Keeps each row's large values.
// loopcast: array out[n * m]
void row_stream_compaction_cpu(int n, int m, const float *in, float *out, int *kept) {
  #pragma omp parallel for
  for (int r = 0; r < n; r++) {
    float row[64];
    int count = 0;
    for (int j = 0; j < m; j++)
      if (in[r * m + j] > 1.0f)
        row[count++ & 63] = in[r * m + j];
    kept[r] = count;
    out[r * m] = count ? row[(count - 1) & 63] : 0;
  }
}

// Keeps each row's large values.
// loopcast: array out[n * m]
void row_stream_compaction_cpu_dynamic8(int n, int m, const float *in, float *out, int *kept) {
  #pragma omp parallel for schedule(dynamic, 8)
  for (int r = 0; r < n; r++) {
    float row[64];
    int count = 0;
    for (int j = 0; j < m; j++)
      if (in[r * m + j] > 1.0f)
        row[count++ & 63] = in[r * m + j];
    kept[r] = count;
    out[r * m] = count ? row[(count - 1) & 63] : 0;
  }
}

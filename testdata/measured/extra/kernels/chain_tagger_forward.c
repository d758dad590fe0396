// Runs the forward pass of a chain of twelve states.
// loopcast: array move[144]
void chain_tagger_forward_serial(int n, int len, const float *emit, const float *move, float *z) {
  for (int r = 0; r < n; r++) {
    float a[12] = {0}, b[12];
    for (int t = 0; t < len; t++) {
      for (int j = 0; j < 12; j++) {
        float m = -1e30f;
        for (int i = 0; i < 12; i++)
          m = a[i] + move[12 * i + j] > m ? a[i] + move[12 * i + j] : m;
        b[j] = m + emit[(r * len + t) * 12 + j];
      }
      for (int j = 0; j < 12; j++)
        a[j] = b[j];
    }
    z[r] = a[0];
  }
}

// Runs the forward pass of a chain of twelve states.
// loopcast: array move[144]
void chain_tagger_forward_cpu(int n, int len, const float *emit, const float *move, float *z) {
  #pragma omp parallel for
  for (int r = 0; r < n; r++) {
    float a[12] = {0}, b[12];
    for (int t = 0; t < len; t++) {
      for (int j = 0; j < 12; j++) {
        float m = -1e30f;
        for (int i = 0; i < 12; i++)
          m = a[i] + move[12 * i + j] > m ? a[i] + move[12 * i + j] : m;
        b[j] = m + emit[(r * len + t) * 12 + j];
      }
      for (int j = 0; j < 12; j++)
        a[j] = b[j];
    }
    z[r] = a[0];
  }
}

// Runs the forward pass of a chain of twelve states.
// loopcast: array move[144]
void chain_tagger_forward_cpu_simd(int n, int len, const float *emit, const float *move, float *z) {
  #pragma omp parallel for
  for (int r = 0; r < n; r++) {
    float a[12] = {0}, b[12];
    for (int t = 0; t < len; t++) {
      for (int j = 0; j < 12; j++) {
        float m = -1e30f;
        #pragma omp simd reduction(max:m)
        for (int i = 0; i < 12; i++)
          m = a[i] + move[12 * i + j] > m ? a[i] + move[12 * i + j] : m;
        b[j] = m + emit[(r * len + t) * 12 + j];
      }
      #pragma omp simd
      for (int j = 0; j < 12; j++)
        a[j] = b[j];
    }
    z[r] = a[0];
  }
}

// Runs the forward pass of a chain of twelve states.
// loopcast: array move[144]
void chain_tagger_forward_cpu_dynamic1(int n, int len, const float *emit, const float *move, float *z) {
  #pragma omp parallel for schedule(dynamic, 1)
  for (int r = 0; r < n; r++) {
    float a[12] = {0}, b[12];
    for (int t = 0; t < len; t++) {
      for (int j = 0; j < 12; j++) {
        float m = -1e30f;
        for (int i = 0; i < 12; i++)
          m = a[i] + move[12 * i + j] > m ? a[i] + move[12 * i + j] : m;
        b[j] = m + emit[(r * len + t) * 12 + j];
      }
      for (int j = 0; j < 12; j++)
        a[j] = b[j];
    }
    z[r] = a[0];
  }
}

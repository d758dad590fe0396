// Runs a scalar Kalman filter on each track.
void scalar_filter_bank_serial(int n, int len, const float *z, float *x) {
  for (int i = 0; i < n; i++) {
    float m = 0, p = 1;
    for (int t = 0; t < len; t++) {
      p += 0.01f;
      float k = p / (p + 0.3f);
      m += k * (z[i * len + t] - m);
      p *= 1 - k;
      x[i * len + t] = m;
    }
  }
}

// Runs a scalar Kalman filter on each track.
void scalar_filter_bank_cpu(int n, int len, const float *z, float *x) {
  #pragma omp parallel for
  for (int i = 0; i < n; i++) {
    float m = 0, p = 1;
    for (int t = 0; t < len; t++) {
      p += 0.01f;
      float k = p / (p + 0.3f);
      m += k * (z[i * len + t] - m);
      p *= 1 - k;
      x[i * len + t] = m;
    }
  }
}

// Runs a scalar Kalman filter on each track.
void scalar_filter_bank_cpu_dynamic64(int n, int len, const float *z, float *x) {
  #pragma omp parallel for schedule(dynamic, 64)
  for (int i = 0; i < n; i++) {
    float m = 0, p = 1;
    for (int t = 0; t < len; t++) {
      p += 0.01f;
      float k = p / (p + 0.3f);
      m += k * (z[i * len + t] - m);
      p *= 1 - k;
      x[i * len + t] = m;
    }
  }
}

// Interpolates by inverse distance.
void inverse_distance_field_serial(int n, int m, const float *x, const float *y, const float *sx, const float *sy,
                                   const float *v, float *out) {
  for (int i = 0; i < n; i++) {
    float a = 0, b = 0;
    for (int j = 0; j < m; j++) {
      float w = 1 / ((x[i] - sx[j]) * (x[i] - sx[j]) + (y[i] - sy[j]) * (y[i] - sy[j]) + 1e-4f);
      a += w * v[j];
      b += w;
    }
    out[i] = a / b;
  }
}

// Interpolates by inverse distance.
void inverse_distance_field_cpu(int n, int m, const float *x, const float *y, const float *sx, const float *sy,
                                   const float *v, float *out) {
  #pragma omp parallel for
  for (int i = 0; i < n; i++) {
    float a = 0, b = 0;
    for (int j = 0; j < m; j++) {
      float w = 1 / ((x[i] - sx[j]) * (x[i] - sx[j]) + (y[i] - sy[j]) * (y[i] - sy[j]) + 1e-4f);
      a += w * v[j];
      b += w;
    }
    out[i] = a / b;
  }
}

// Interpolates by inverse distance.
void inverse_distance_field_cpu_simd(int n, int m, const float *x, const float *y, const float *sx, const float *sy,
                                   const float *v, float *out) {
  #pragma omp parallel for
  for (int i = 0; i < n; i++) {
    float a = 0, b = 0;
    #pragma omp simd reduction(+:a,b)
    for (int j = 0; j < m; j++) {
      float w = 1 / ((x[i] - sx[j]) * (x[i] - sx[j]) + (y[i] - sy[j]) * (y[i] - sy[j]) + 1e-4f);
      a += w * v[j];
      b += w;
    }
    out[i] = a / b;
  }
}

// Interpolates by inverse distance.
void inverse_distance_field_cpu_dynamic1(int n, int m, const float *x, const float *y, const float *sx, const float *sy,
                                   const float *v, float *out) {
  #pragma omp parallel for schedule(dynamic, 1)
  for (int i = 0; i < n; i++) {
    float a = 0, b = 0;
    for (int j = 0; j < m; j++) {
      float w = 1 / ((x[i] - sx[j]) * (x[i] - sx[j]) + (y[i] - sy[j]) * (y[i] - sy[j]) + 1e-4f);
      a += w * v[j];
      b += w;
    }
    out[i] = a / b;
  }
}

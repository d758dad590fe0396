// Runs a network of 8, 16 and 1 units.
// loopcast: array w1[128], w2[16]
void tiny_perceptron_batch_serial(int n, const float *x, const float *w1, const float *w2, float *y) {
  for (int i = 0; i < n; i++) {
    float out = 0;
    for (int h = 0; h < 16; h++) {
      float s = -8;
      for (int k = 0; k < 8; k++)
        s += w1[8 * h + k] * x[8 * i + k];
      out += w2[h] * (s > 0 ? s : 0);
    }
    y[i] = out;
  }
}

// Runs a network of 8, 16 and 1 units.
// loopcast: array w1[128], w2[16]
void tiny_perceptron_batch_cpu(int n, const float *x, const float *w1, const float *w2, float *y) {
  #pragma omp parallel for
  for (int i = 0; i < n; i++) {
    float out = 0;
    for (int h = 0; h < 16; h++) {
      float s = -8;
      for (int k = 0; k < 8; k++)
        s += w1[8 * h + k] * x[8 * i + k];
      out += w2[h] * (s > 0 ? s : 0);
    }
    y[i] = out;
  }
}

// Runs a network of 8, 16 and 1 units.
// loopcast: array w1[128], w2[16]
void tiny_perceptron_batch_cpu_simd(int n, const float *x, const float *w1, const float *w2, float *y) {
  #pragma omp parallel for
  for (int i = 0; i < n; i++) {
    float out = 0;
    for (int h = 0; h < 16; h++) {
      float s = -8;
      #pragma omp simd reduction(+:s)
      for (int k = 0; k < 8; k++)
        s += w1[8 * h + k] * x[8 * i + k];
      out += w2[h] * (s > 0 ? s : 0);
    }
    y[i] = out;
  }
}

// Runs a network of 8, 16 and 1 units.
// loopcast: array w1[128], w2[16]
void tiny_perceptron_batch_cpu_dynamic1(int n, const float *x, const float *w1, const float *w2, float *y) {
  #pragma omp parallel for schedule(dynamic, 1)
  for (int i = 0; i < n; i++) {
    float out = 0;
    for (int h = 0; h < 16; h++) {
      float s = -8;
      for (int k = 0; k < 8; k++)
        s += w1[8 * h + k] * x[8 * i + k];
      out += w2[h] * (s > 0 ? s : 0);
    }
    y[i] = out;
  }
}

// Runs a network of 8, 16 and 1 units.
// loopcast: array w1[128], w2[16]
void tiny_perceptron_batch_cpu_guided(int n, const float *x, const float *w1, const float *w2, float *y) {
  #pragma omp parallel for schedule(guided)
  for (int i = 0; i < n; i++) {
    float out = 0;
    for (int h = 0; h < 16; h++) {
      float s = -8;
      for (int k = 0; k < 8; k++)
        s += w1[8 * h + k] * x[8 * i + k];
      out += w2[h] * (s > 0 ? s : 0);
    }
    y[i] = out;
  }
}

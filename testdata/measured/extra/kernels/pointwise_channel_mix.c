// Mixes channels at every pixel.
void pointwise_channel_mix_serial(int pixels, int in, int out, const float *x, const float *w, float *y) {
  for (int o = 0; o < out; o++) {
    for (int p = 0; p < pixels; p++)
      y[o * pixels + p] = 0;
    for (int c = 0; c < in; c++)
      for (int p = 0; p < pixels; p++)
        y[o * pixels + p] += w[o * in + c] * x[c * pixels + p];
  }
}

// Mixes channels at every pixel.
void pointwise_channel_mix_cpu(int pixels, int in, int out, const float *x, const float *w, float *y) {
  #pragma omp parallel for
  for (int o = 0; o < out; o++) {
    for (int p = 0; p < pixels; p++)
      y[o * pixels + p] = 0;
    for (int c = 0; c < in; c++)
      for (int p = 0; p < pixels; p++)
        y[o * pixels + p] += w[o * in + c] * x[c * pixels + p];
  }
}

// Mixes channels at every pixel.
void pointwise_channel_mix_cpu_interchange(int pixels, int in, int out, const float *x, const float *w, float *y) {
  #pragma omp parallel for
  for (int o = 0; o < out; o++) {
    for (int p = 0; p < pixels; p++)
      y[o * pixels + p] = 0;
    for (int p = 0; p < pixels; p++)
      for (int c = 0; c < in; c++)
        y[o * pixels + p] += w[o * in + c] * x[c * pixels + p];
  }
}

// Mixes channels at every pixel.
void pointwise_channel_mix_cpu_simd(int pixels, int in, int out, const float *x, const float *w, float *y) {
  #pragma omp parallel for
  for (int o = 0; o < out; o++) {
    #pragma omp simd
    for (int p = 0; p < pixels; p++)
      y[o * pixels + p] = 0;
    for (int c = 0; c < in; c++)
      #pragma omp simd
      for (int p = 0; p < pixels; p++)
        y[o * pixels + p] += w[o * in + c] * x[c * pixels + p];
  }
}

// Mixes channels at every pixel.
void pointwise_channel_mix_cpu_dynamic1(int pixels, int in, int out, const float *x, const float *w, float *y) {
  #pragma omp parallel for schedule(dynamic, 1)
  for (int o = 0; o < out; o++) {
    for (int p = 0; p < pixels; p++)
      y[o * pixels + p] = 0;
    for (int c = 0; c < in; c++)
      for (int p = 0; p < pixels; p++)
        y[o * pixels + p] += w[o * in + c] * x[c * pixels + p];
  }
}

// Mixes channels at every pixel.
void pointwise_channel_mix_simd(int pixels, int in, int out, const float *x, const float *w, float *y) {
  for (int o = 0; o < out; o++) {
    #pragma omp simd
    for (int p = 0; p < pixels; p++)
      y[o * pixels + p] = 0;
    for (int c = 0; c < in; c++)
      #pragma omp simd
      for (int p = 0; p < pixels; p++)
        y[o * pixels + p] += w[o * in + c] * x[c * pixels + p];
  }
}

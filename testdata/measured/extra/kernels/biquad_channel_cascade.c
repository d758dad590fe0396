// Runs four biquads on each channel.
void biquad_channel_cascade_serial(int channels, int n, const float *in, float *out) {
  for (int c = 0; c < channels; c++) {
    float z1[4] = {0}, z2[4] = {0};
    for (int t = 0; t < n; t++) {
      float x = in[c * n + t];
      for (int s = 0; s < 4; s++) {
        float y = 0.3f * x + z1[s];
        z1[s] = 0.4f * x + 0.2f * y + z2[s];
        z2[s] = 0.2f * x - 0.1f * y;
        x = y;
      }
      out[c * n + t] = x;
    }
  }
}

// Runs four biquads on each channel.
void biquad_channel_cascade_cpu(int channels, int n, const float *in, float *out) {
  #pragma omp parallel for
  for (int c = 0; c < channels; c++) {
    float z1[4] = {0}, z2[4] = {0};
    for (int t = 0; t < n; t++) {
      float x = in[c * n + t];
      for (int s = 0; s < 4; s++) {
        float y = 0.3f * x + z1[s];
        z1[s] = 0.4f * x + 0.2f * y + z2[s];
        z2[s] = 0.2f * x - 0.1f * y;
        x = y;
      }
      out[c * n + t] = x;
    }
  }
}

// Runs four biquads on each channel.
void biquad_channel_cascade_cpu_dynamic1(int channels, int n, const float *in, float *out) {
  #pragma omp parallel for schedule(dynamic, 1)
  for (int c = 0; c < channels; c++) {
    float z1[4] = {0}, z2[4] = {0};
    for (int t = 0; t < n; t++) {
      float x = in[c * n + t];
      for (int s = 0; s < 4; s++) {
        float y = 0.3f * x + z1[s];
        z1[s] = 0.4f * x + 0.2f * y + z2[s];
        z2[s] = 0.2f * x - 0.1f * y;
        x = y;
      }
      out[c * n + t] = x;
    }
  }
}

// Runs four biquads on each channel.
void biquad_channel_cascade_cpu_guided(int channels, int n, const float *in, float *out) {
  #pragma omp parallel for schedule(guided)
  for (int c = 0; c < channels; c++) {
    float z1[4] = {0}, z2[4] = {0};
    for (int t = 0; t < n; t++) {
      float x = in[c * n + t];
      for (int s = 0; s < 4; s++) {
        float y = 0.3f * x + z1[s];
        z1[s] = 0.4f * x + 0.2f * y + z2[s];
        z2[s] = 0.2f * x - 0.1f * y;
        x = y;
      }
      out[c * n + t] = x;
    }
  }
}

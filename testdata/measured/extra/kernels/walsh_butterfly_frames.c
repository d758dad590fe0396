// Takes a Walsh transform of frames of 256.
void walsh_butterfly_frames_serial(int n, const float *in, float *out) {
  for (int f = 0; f < n; f++) {
    float v[256];
    for (int i = 0; i < 256; i++)
      v[i] = in[256 * f + i];
    for (int h = 1; h < 256; h *= 2)
      for (int i = 0; i < 256; i += 2 * h)
        for (int j = i; j < i + h; j++) {
          float a = v[j], b = v[j + h];
          v[j] = a + b;
          v[j + h] = a - b;
        }
    for (int i = 0; i < 256; i++)
      out[256 * f + i] = v[i];
  }
}

// Takes a Walsh transform of frames of 256.
void walsh_butterfly_frames_cpu(int n, const float *in, float *out) {
  #pragma omp parallel for
  for (int f = 0; f < n; f++) {
    float v[256];
    for (int i = 0; i < 256; i++)
      v[i] = in[256 * f + i];
    for (int h = 1; h < 256; h *= 2)
      for (int i = 0; i < 256; i += 2 * h)
        for (int j = i; j < i + h; j++) {
          float a = v[j], b = v[j + h];
          v[j] = a + b;
          v[j + h] = a - b;
        }
    for (int i = 0; i < 256; i++)
      out[256 * f + i] = v[i];
  }
}

// Takes a Walsh transform of frames of 256.
void walsh_butterfly_frames_cpu_simd(int n, const float *in, float *out) {
  #pragma omp parallel for
  for (int f = 0; f < n; f++) {
    float v[256];
    #pragma omp simd
    for (int i = 0; i < 256; i++)
      v[i] = in[256 * f + i];
    for (int h = 1; h < 256; h *= 2)
      for (int i = 0; i < 256; i += 2 * h)
        #pragma omp simd
        for (int j = i; j < i + h; j++) {
          float a = v[j], b = v[j + h];
          v[j] = a + b;
          v[j + h] = a - b;
        }
    #pragma omp simd
    for (int i = 0; i < 256; i++)
      out[256 * f + i] = v[i];
  }
}

// Takes a Walsh transform of frames of 256.
void walsh_butterfly_frames_cpu_dynamic64(int n, const float *in, float *out) {
  #pragma omp parallel for schedule(dynamic, 64)
  for (int f = 0; f < n; f++) {
    float v[256];
    for (int i = 0; i < 256; i++)
      v[i] = in[256 * f + i];
    for (int h = 1; h < 256; h *= 2)
      for (int i = 0; i < 256; i += 2 * h)
        for (int j = i; j < i + h; j++) {
          float a = v[j], b = v[j + h];
          v[j] = a + b;
          v[j + h] = a - b;
        }
    for (int i = 0; i < 256; i++)
      out[256 * f + i] = v[i];
  }
}

// Takes a Walsh transform of frames of 256.
void walsh_butterfly_frames_cpu_guided(int n, const float *in, float *out) {
  #pragma omp parallel for schedule(guided)
  for (int f = 0; f < n; f++) {
    float v[256];
    for (int i = 0; i < 256; i++)
      v[i] = in[256 * f + i];
    for (int h = 1; h < 256; h *= 2)
      for (int i = 0; i < 256; i += 2 * h)
        for (int j = i; j < i + h; j++) {
          float a = v[j], b = v[j + h];
          v[j] = a + b;
          v[j + h] = a - b;
        }
    for (int i = 0; i < 256; i++)
      out[256 * f + i] = v[i];
  }
}

// Blurs along rows, then columns, clamping at the edges.
// loopcast: array in[w * h], tmp[w * h], out[w * h], tap[9]
void clamped_two_pass_blur_serial(int w, int h, const float *in, const float *tap, float *tmp, float *out) {
  for (int y = 0; y < h; y++)
    for (int x = 0; x < w; x++) {
      float s = 0;
      for (int k = -4; k <= 4; k++) {
        int u = x + k < 0 ? 0 : x + k >= w ? w - 1 : x + k;
        s += tap[k + 4] * in[y * w + u];
      }
      tmp[y * w + x] = s;
    }
  for (int y = 0; y < h; y++)
    for (int x = 0; x < w; x++) {
      float s = 0;
      for (int k = -4; k <= 4; k++) {
        int v = y + k < 0 ? 0 : y + k >= h ? h - 1 : y + k;
        s += tap[k + 4] * tmp[v * w + x];
      }
      out[y * w + x] = s;
    }
}

// Blurs along rows, then columns, clamping at the edges.
// loopcast: array in[w * h], tmp[w * h], out[w * h], tap[9]
void clamped_two_pass_blur_cpu(int w, int h, const float *in, const float *tap, float *tmp, float *out) {
  #pragma omp parallel for
  for (int y = 0; y < h; y++)
    for (int x = 0; x < w; x++) {
      float s = 0;
      for (int k = -4; k <= 4; k++) {
        int u = x + k < 0 ? 0 : x + k >= w ? w - 1 : x + k;
        s += tap[k + 4] * in[y * w + u];
      }
      tmp[y * w + x] = s;
    }
  #pragma omp parallel for
  for (int y = 0; y < h; y++)
    for (int x = 0; x < w; x++) {
      float s = 0;
      for (int k = -4; k <= 4; k++) {
        int v = y + k < 0 ? 0 : y + k >= h ? h - 1 : y + k;
        s += tap[k + 4] * tmp[v * w + x];
      }
      out[y * w + x] = s;
    }
}

// Blurs along rows, then columns, clamping at the edges.
// loopcast: array in[w * h], tmp[w * h], out[w * h], tap[9]
void clamped_two_pass_blur_cpu_collapse(int w, int h, const float *in, const float *tap, float *tmp, float *out) {
  #pragma omp parallel for collapse(2)
  for (int y = 0; y < h; y++)
    for (int x = 0; x < w; x++) {
      float s = 0;
      for (int k = -4; k <= 4; k++) {
        int u = x + k < 0 ? 0 : x + k >= w ? w - 1 : x + k;
        s += tap[k + 4] * in[y * w + u];
      }
      tmp[y * w + x] = s;
    }
  #pragma omp parallel for collapse(2)
  for (int y = 0; y < h; y++)
    for (int x = 0; x < w; x++) {
      float s = 0;
      for (int k = -4; k <= 4; k++) {
        int v = y + k < 0 ? 0 : y + k >= h ? h - 1 : y + k;
        s += tap[k + 4] * tmp[v * w + x];
      }
      out[y * w + x] = s;
    }
}

// Blurs along rows, then columns, clamping at the edges.
// loopcast: array in[w * h], tmp[w * h], out[w * h], tap[9]
void clamped_two_pass_blur_cpu_interchange(int w, int h, const float *in, const float *tap, float *tmp, float *out) {
  #pragma omp parallel for
  for (int x = 0; x < w; x++)
    for (int y = 0; y < h; y++) {
      float s = 0;
      for (int k = -4; k <= 4; k++) {
        int u = x + k < 0 ? 0 : x + k >= w ? w - 1 : x + k;
        s += tap[k + 4] * in[y * w + u];
      }
      tmp[y * w + x] = s;
    }
  #pragma omp parallel for
  for (int x = 0; x < w; x++)
    for (int y = 0; y < h; y++) {
      float s = 0;
      for (int k = -4; k <= 4; k++) {
        int v = y + k < 0 ? 0 : y + k >= h ? h - 1 : y + k;
        s += tap[k + 4] * tmp[v * w + x];
      }
      out[y * w + x] = s;
    }
}

// Blurs along rows, then columns, clamping at the edges.
// loopcast: array in[w * h], tmp[w * h], out[w * h], tap[9]
void clamped_two_pass_blur_cpu_simd(int w, int h, const float *in, const float *tap, float *tmp, float *out) {
  #pragma omp parallel for
  for (int y = 0; y < h; y++)
    for (int x = 0; x < w; x++) {
      float s = 0;
      #pragma omp simd reduction(+:s)
      for (int k = -4; k <= 4; k++) {
        int u = x + k < 0 ? 0 : x + k >= w ? w - 1 : x + k;
        s += tap[k + 4] * in[y * w + u];
      }
      tmp[y * w + x] = s;
    }
  #pragma omp parallel for
  for (int y = 0; y < h; y++)
    for (int x = 0; x < w; x++) {
      float s = 0;
      #pragma omp simd reduction(+:s)
      for (int k = -4; k <= 4; k++) {
        int v = y + k < 0 ? 0 : y + k >= h ? h - 1 : y + k;
        s += tap[k + 4] * tmp[v * w + x];
      }
      out[y * w + x] = s;
    }
}

// Blurs along rows, then columns, clamping at the edges.
// loopcast: array in[w * h], tmp[w * h], out[w * h], tap[9]
void clamped_two_pass_blur_cpu_dynamic8(int w, int h, const float *in, const float *tap, float *tmp, float *out) {
  #pragma omp parallel for schedule(dynamic, 8)
  for (int y = 0; y < h; y++)
    for (int x = 0; x < w; x++) {
      float s = 0;
      for (int k = -4; k <= 4; k++) {
        int u = x + k < 0 ? 0 : x + k >= w ? w - 1 : x + k;
        s += tap[k + 4] * in[y * w + u];
      }
      tmp[y * w + x] = s;
    }
  #pragma omp parallel for schedule(dynamic, 8)
  for (int y = 0; y < h; y++)
    for (int x = 0; x < w; x++) {
      float s = 0;
      for (int k = -4; k <= 4; k++) {
        int v = y + k < 0 ? 0 : y + k >= h ? h - 1 : y + k;
        s += tap[k + 4] * tmp[v * w + x];
      }
      out[y * w + x] = s;
    }
}

// Blurs along rows, then columns, clamping at the edges.
// loopcast: array in[w * h], tmp[w * h], out[w * h], tap[9]
void clamped_two_pass_blur_simd(int w, int h, const float *in, const float *tap, float *tmp, float *out) {
  for (int y = 0; y < h; y++)
    for (int x = 0; x < w; x++) {
      float s = 0;
      #pragma omp simd reduction(+:s)
      for (int k = -4; k <= 4; k++) {
        int u = x + k < 0 ? 0 : x + k >= w ? w - 1 : x + k;
        s += tap[k + 4] * in[y * w + u];
      }
      tmp[y * w + x] = s;
    }
  for (int y = 0; y < h; y++)
    for (int x = 0; x < w; x++) {
      float s = 0;
      #pragma omp simd reduction(+:s)
      for (int k = -4; k <= 4; k++) {
        int v = y + k < 0 ? 0 : y + k >= h ? h - 1 : y + k;
        s += tap[k + 4] * tmp[v * w + x];
      }
      out[y * w + x] = s;
    }
}

// Maps pixels to sixteen colours.
// loopcast: array palette[48]
void palette_nearest_colour_serial(int n, const unsigned char *rgb, const unsigned char *palette, unsigned char *out) {
  for (int i = 0; i < n; i++) {
    int best = 1 << 30, which = 0;
    for (int k = 0; k < 16; k++) {
      int d = 0;
      for (int c = 0; c < 3; c++) {
        int e = rgb[3 * i + c] - palette[3 * k + c];
        d += e * e;
      }
      if (d < best) {
        best = d;
        which = k;
      }
    }
    out[i] = which;
  }
}

// Maps pixels to sixteen colours.
// loopcast: array palette[48]
void palette_nearest_colour_cpu(int n, const unsigned char *rgb, const unsigned char *palette, unsigned char *out) {
  #pragma omp parallel for
  for (int i = 0; i < n; i++) {
    int best = 1 << 30, which = 0;
    for (int k = 0; k < 16; k++) {
      int d = 0;
      for (int c = 0; c < 3; c++) {
        int e = rgb[3 * i + c] - palette[3 * k + c];
        d += e * e;
      }
      if (d < best) {
        best = d;
        which = k;
      }
    }
    out[i] = which;
  }
}

// Maps pixels to sixteen colours.
// loopcast: array palette[48]
void palette_nearest_colour_cpu_simd(int n, const unsigned char *rgb, const unsigned char *palette, unsigned char *out) {
  #pragma omp parallel for
  for (int i = 0; i < n; i++) {
    int best = 1 << 30, which = 0;
    for (int k = 0; k < 16; k++) {
      int d = 0;
      #pragma omp simd reduction(+:d)
      for (int c = 0; c < 3; c++) {
        int e = rgb[3 * i + c] - palette[3 * k + c];
        d += e * e;
      }
      if (d < best) {
        best = d;
        which = k;
      }
    }
    out[i] = which;
  }
}

// Maps pixels to sixteen colours.
// loopcast: array palette[48]
void palette_nearest_colour_cpu_dynamic64(int n, const unsigned char *rgb, const unsigned char *palette, unsigned char *out) {
  #pragma omp parallel for schedule(dynamic, 64)
  for (int i = 0; i < n; i++) {
    int best = 1 << 30, which = 0;
    for (int k = 0; k < 16; k++) {
      int d = 0;
      for (int c = 0; c < 3; c++) {
        int e = rgb[3 * i + c] - palette[3 * k + c];
        d += e * e;
      }
      if (d < best) {
        best = d;
        which = k;
      }
    }
    out[i] = which;
  }
}

// Maps pixels to sixteen colours.
// loopcast: array palette[48]
void palette_nearest_colour_simd(int n, const unsigned char *rgb, const unsigned char *palette, unsigned char *out) {
  for (int i = 0; i < n; i++) {
    int best = 1 << 30, which = 0;
    for (int k = 0; k < 16; k++) {
      int d = 0;
      #pragma omp simd reduction(+:d)
      for (int c = 0; c < 3; c++) {
        int e = rgb[3 * i + c] - palette[3 * k + c];
        d += e * e;
      }
      if (d < best) {
        best = d;
        which = k;
      }
    }
    out[i] = which;
  }
}

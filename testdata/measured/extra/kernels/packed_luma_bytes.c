// Turns packed colour into grey.
void packed_luma_bytes_serial(int w, int h, const unsigned char *rgb, unsigned char *grey) {
  for (int y = 0; y < h; y++)
    for (int x = 0; x < w; x++) {
      const unsigned char *p = rgb + 3 * (y * w + x);
      grey[y * w + x] = (77 * p[0] + 150 * p[1] + 29 * p[2]) >> 8;
    }
}

// Turns packed colour into grey.
void packed_luma_bytes_cpu(int w, int h, const unsigned char *rgb, unsigned char *grey) {
  #pragma omp parallel for
  for (int y = 0; y < h; y++)
    for (int x = 0; x < w; x++) {
      const unsigned char *p = rgb + 3 * (y * w + x);
      grey[y * w + x] = (77 * p[0] + 150 * p[1] + 29 * p[2]) >> 8;
    }
}

// Turns packed colour into grey.
void packed_luma_bytes_cpu_collapse(int w, int h, const unsigned char *rgb, unsigned char *grey) {
  #pragma omp parallel for collapse(2)
  for (int y = 0; y < h; y++)
    for (int x = 0; x < w; x++) {
      const unsigned char *p = rgb + 3 * (y * w + x);
      grey[y * w + x] = (77 * p[0] + 150 * p[1] + 29 * p[2]) >> 8;
    }
}

// Turns packed colour into grey.
void packed_luma_bytes_cpu_interchange(int w, int h, const unsigned char *rgb, unsigned char *grey) {
  #pragma omp parallel for
  for (int x = 0; x < w; x++)
    for (int y = 0; y < h; y++) {
      const unsigned char *p = rgb + 3 * (y * w + x);
      grey[y * w + x] = (77 * p[0] + 150 * p[1] + 29 * p[2]) >> 8;
    }
}

// Turns packed colour into grey.
void packed_luma_bytes_cpu_simd(int w, int h, const unsigned char *rgb, unsigned char *grey) {
  #pragma omp parallel for
  for (int y = 0; y < h; y++)
    #pragma omp simd
    for (int x = 0; x < w; x++) {
      const unsigned char *p = rgb + 3 * (y * w + x);
      grey[y * w + x] = (77 * p[0] + 150 * p[1] + 29 * p[2]) >> 8;
    }
}

// Turns packed colour into grey.
void packed_luma_bytes_cpu_dynamic1(int w, int h, const unsigned char *rgb, unsigned char *grey) {
  #pragma omp parallel for schedule(dynamic, 1)
  for (int y = 0; y < h; y++)
    for (int x = 0; x < w; x++) {
      const unsigned char *p = rgb + 3 * (y * w + x);
      grey[y * w + x] = (77 * p[0] + 150 * p[1] + 29 * p[2]) >> 8;
    }
}

// Turns packed colour into grey.
void packed_luma_bytes_cpu_inner(int w, int h, const unsigned char *rgb, unsigned char *grey) {
  for (int y = 0; y < h; y++)
    #pragma omp parallel for
    for (int x = 0; x < w; x++) {
      const unsigned char *p = rgb + 3 * (y * w + x);
      grey[y * w + x] = (77 * p[0] + 150 * p[1] + 29 * p[2]) >> 8;
    }
}

// Keeps the pixels above all eight neighbours.
void strict_local_peaks_serial(int w, int h, const float a[h + 2][w + 2], unsigned char peak[h][w]) {
  for (int y = 0; y < h; y++)
    for (int x = 0; x < w; x++) {
      float c = a[y + 1][x + 1];
      peak[y][x] = c > a[y][x] && c > a[y][x + 1] && c > a[y][x + 2] && c > a[y + 1][x] && c > a[y + 1][x + 2] &&
                   c > a[y + 2][x] && c > a[y + 2][x + 1] && c > a[y + 2][x + 2];
    }
}

// Keeps the pixels above all eight neighbours.
void strict_local_peaks_cpu(int w, int h, const float a[h + 2][w + 2], unsigned char peak[h][w]) {
  #pragma omp parallel for
  for (int y = 0; y < h; y++)
    for (int x = 0; x < w; x++) {
      float c = a[y + 1][x + 1];
      peak[y][x] = c > a[y][x] && c > a[y][x + 1] && c > a[y][x + 2] && c > a[y + 1][x] && c > a[y + 1][x + 2] &&
                   c > a[y + 2][x] && c > a[y + 2][x + 1] && c > a[y + 2][x + 2];
    }
}

// Keeps the pixels above all eight neighbours.
void strict_local_peaks_cpu_collapse(int w, int h, const float a[h + 2][w + 2], unsigned char peak[h][w]) {
  #pragma omp parallel for collapse(2)
  for (int y = 0; y < h; y++)
    for (int x = 0; x < w; x++) {
      float c = a[y + 1][x + 1];
      peak[y][x] = c > a[y][x] && c > a[y][x + 1] && c > a[y][x + 2] && c > a[y + 1][x] && c > a[y + 1][x + 2] &&
                   c > a[y + 2][x] && c > a[y + 2][x + 1] && c > a[y + 2][x + 2];
    }
}

// Keeps the pixels above all eight neighbours.
void strict_local_peaks_cpu_interchange(int w, int h, const float a[h + 2][w + 2], unsigned char peak[h][w]) {
  #pragma omp parallel for
  for (int x = 0; x < w; x++)
    for (int y = 0; y < h; y++) {
      float c = a[y + 1][x + 1];
      peak[y][x] = c > a[y][x] && c > a[y][x + 1] && c > a[y][x + 2] && c > a[y + 1][x] && c > a[y + 1][x + 2] &&
                   c > a[y + 2][x] && c > a[y + 2][x + 1] && c > a[y + 2][x + 2];
    }
}

// Keeps the pixels above all eight neighbours.
void strict_local_peaks_cpu_simd(int w, int h, const float a[h + 2][w + 2], unsigned char peak[h][w]) {
  #pragma omp parallel for
  for (int y = 0; y < h; y++)
    #pragma omp simd
    for (int x = 0; x < w; x++) {
      float c = a[y + 1][x + 1];
      peak[y][x] = c > a[y][x] && c > a[y][x + 1] && c > a[y][x + 2] && c > a[y + 1][x] && c > a[y + 1][x + 2] &&
                   c > a[y + 2][x] && c > a[y + 2][x + 1] && c > a[y + 2][x + 2];
    }
}

// Keeps the pixels above all eight neighbours.
void strict_local_peaks_cpu_dynamic1(int w, int h, const float a[h + 2][w + 2], unsigned char peak[h][w]) {
  #pragma omp parallel for schedule(dynamic, 1)
  for (int y = 0; y < h; y++)
    for (int x = 0; x < w; x++) {
      float c = a[y + 1][x + 1];
      peak[y][x] = c > a[y][x] && c > a[y][x + 1] && c > a[y][x + 2] && c > a[y + 1][x] && c > a[y + 1][x + 2] &&
                   c > a[y + 2][x] && c > a[y + 2][x + 1] && c > a[y + 2][x + 2];
    }
}

// Keeps the pixels above all eight neighbours.
void strict_local_peaks_cpu_inner(int w, int h, const float a[h + 2][w + 2], unsigned char peak[h][w]) {
  for (int y = 0; y < h; y++)
    #pragma omp parallel for
    for (int x = 0; x < w; x++) {
      float c = a[y + 1][x + 1];
      peak[y][x] = c > a[y][x] && c > a[y][x + 1] && c > a[y][x + 2] && c > a[y + 1][x] && c > a[y + 1][x + 2] &&
                   c > a[y + 2][x] && c > a[y + 2][x + 1] && c > a[y + 2][x + 2];
    }
}

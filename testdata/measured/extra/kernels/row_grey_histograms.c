// Makes a histogram of each row.
// loopcast: array bins[256 * h]
void row_grey_histograms_serial(int w, int h, const unsigned char *a, int *bins) {
  for (int y = 0; y < h; y++) {
    int count[256];
    for (int b = 0; b < 256; b++)
      count[b] = 0;
    for (int x = 0; x < w; x++)
      count[a[y * w + x]]++;
    for (int b = 0; b < 256; b++)
      bins[256 * y + b] = count[b];
  }
}

// Makes a histogram of each row.
// loopcast: array bins[256 * h]
void row_grey_histograms_cpu(int w, int h, const unsigned char *a, int *bins) {
  #pragma omp parallel for
  for (int y = 0; y < h; y++) {
    int count[256];
    for (int b = 0; b < 256; b++)
      count[b] = 0;
    for (int x = 0; x < w; x++)
      count[a[y * w + x]]++;
    for (int b = 0; b < 256; b++)
      bins[256 * y + b] = count[b];
  }
}

// Makes a histogram of each row.
// loopcast: array bins[256 * h]
void row_grey_histograms_cpu_simd(int w, int h, const unsigned char *a, int *bins) {
  #pragma omp parallel for
  for (int y = 0; y < h; y++) {
    int count[256];
    #pragma omp simd
    for (int b = 0; b < 256; b++)
      count[b] = 0;
    for (int x = 0; x < w; x++)
      count[a[y * w + x]]++;
    #pragma omp simd
    for (int b = 0; b < 256; b++)
      bins[256 * y + b] = count[b];
  }
}

// Makes a histogram of each row.
// loopcast: array bins[256 * h]
void row_grey_histograms_cpu_dynamic8(int w, int h, const unsigned char *a, int *bins) {
  #pragma omp parallel for schedule(dynamic, 8)
  for (int y = 0; y < h; y++) {
    int count[256];
    for (int b = 0; b < 256; b++)
      count[b] = 0;
    for (int x = 0; x < w; x++)
      count[a[y * w + x]]++;
    for (int b = 0; b < 256; b++)
      bins[256 * y + b] = count[b];
  }
}

// Makes a histogram of each row.
// loopcast: array bins[256 * h]
void row_grey_histograms_cpu_inner(int w, int h, const unsigned char *a, int *bins) {
  for (int y = 0; y < h; y++) {
    int count[256];
    #pragma omp parallel for
    for (int b = 0; b < 256; b++)
      count[b] = 0;
    #pragma omp parallel for reduction(+:count[:256])
    for (int x = 0; x < w; x++)
      count[a[y * w + x]]++;
    #pragma omp parallel for
    for (int b = 0; b < 256; b++)
      bins[256 * y + b] = count[b];
  }
}

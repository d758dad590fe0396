// Filters 16-bit samples, keeping one in four.
void decimating_short_filter_serial(int n, int taps, const short *x, const short *h, short *y) {
  for (int i = 0; i < n; i++) {
    int s = 0;
    for (int k = 0; k < taps; k++)
      s += x[4 * i + k] * h[k];
    y[i] = s >> 15;
  }
}

// Filters 16-bit samples, keeping one in four.
void decimating_short_filter_cpu(int n, int taps, const short *x, const short *h, short *y) {
  #pragma omp parallel for
  for (int i = 0; i < n; i++) {
    int s = 0;
    for (int k = 0; k < taps; k++)
      s += x[4 * i + k] * h[k];
    y[i] = s >> 15;
  }
}

// Filters 16-bit samples, keeping one in four.
void decimating_short_filter_cpu_simd(int n, int taps, const short *x, const short *h, short *y) {
  #pragma omp parallel for
  for (int i = 0; i < n; i++) {
    int s = 0;
    #pragma omp simd reduction(+:s)
    for (int k = 0; k < taps; k++)
      s += x[4 * i + k] * h[k];
    y[i] = s >> 15;
  }
}

// Filters 16-bit samples, keeping one in four.
void decimating_short_filter_cpu_dynamic8(int n, int taps, const short *x, const short *h, short *y) {
  #pragma omp parallel for schedule(dynamic, 8)
  for (int i = 0; i < n; i++) {
    int s = 0;
    for (int k = 0; k < taps; k++)
      s += x[4 * i + k] * h[k];
    y[i] = s >> 15;
  }
}

// Filters 16-bit samples, keeping one in four.
void decimating_short_filter_simd(int n, int taps, const short *x, const short *h, short *y) {
  for (int i = 0; i < n; i++) {
    int s = 0;
    #pragma omp simd reduction(+:s)
    for (int k = 0; k < taps; k++)
      s += x[4 * i + k] * h[k];
    y[i] = s >> 15;
  }
}

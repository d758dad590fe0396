// Averages blocks of four pixels.
void half_size_average_serial(int w, int h, const unsigned short *in, unsigned short *out) {
  for (int y = 0; y < h; y++)
    for (int x = 0; x < w; x++)
      out[y * w + x] = (in[4 * y * w + 2 * x] + in[4 * y * w + 2 * x + 1] + in[(4 * y + 2) * w + 2 * x] +
                        in[(4 * y + 2) * w + 2 * x + 1] + 2) /
                       4;
}

// Averages blocks of four pixels.
void half_size_average_cpu(int w, int h, const unsigned short *in, unsigned short *out) {
  #pragma omp parallel for
  for (int y = 0; y < h; y++)
    for (int x = 0; x < w; x++)
      out[y * w + x] = (in[4 * y * w + 2 * x] + in[4 * y * w + 2 * x + 1] + in[(4 * y + 2) * w + 2 * x] +
                        in[(4 * y + 2) * w + 2 * x + 1] + 2) /
                       4;
}

// Averages blocks of four pixels.
void half_size_average_cpu_collapse(int w, int h, const unsigned short *in, unsigned short *out) {
  #pragma omp parallel for collapse(2)
  for (int y = 0; y < h; y++)
    for (int x = 0; x < w; x++)
      out[y * w + x] = (in[4 * y * w + 2 * x] + in[4 * y * w + 2 * x + 1] + in[(4 * y + 2) * w + 2 * x] +
                        in[(4 * y + 2) * w + 2 * x + 1] + 2) /
                       4;
}

// Averages blocks of four pixels.
void half_size_average_cpu_interchange(int w, int h, const unsigned short *in, unsigned short *out) {
  #pragma omp parallel for
  for (int x = 0; x < w; x++)
    for (int y = 0; y < h; y++)
      out[y * w + x] = (in[4 * y * w + 2 * x] + in[4 * y * w + 2 * x + 1] + in[(4 * y + 2) * w + 2 * x] +
                        in[(4 * y + 2) * w + 2 * x + 1] + 2) /
                       4;
}

// Averages blocks of four pixels.
void half_size_average_cpu_simd(int w, int h, const unsigned short *in, unsigned short *out) {
  #pragma omp parallel for
  for (int y = 0; y < h; y++)
    #pragma omp simd
    for (int x = 0; x < w; x++)
      out[y * w + x] = (in[4 * y * w + 2 * x] + in[4 * y * w + 2 * x + 1] + in[(4 * y + 2) * w + 2 * x] +
                        in[(4 * y + 2) * w + 2 * x + 1] + 2) /
                       4;
}

// Averages blocks of four pixels.
void half_size_average_cpu_dynamic8(int w, int h, const unsigned short *in, unsigned short *out) {
  #pragma omp parallel for schedule(dynamic, 8)
  for (int y = 0; y < h; y++)
    for (int x = 0; x < w; x++)
      out[y * w + x] = (in[4 * y * w + 2 * x] + in[4 * y * w + 2 * x + 1] + in[(4 * y + 2) * w + 2 * x] +
                        in[(4 * y + 2) * w + 2 * x + 1] + 2) /
                       4;
}

// Averages blocks of four pixels.
void half_size_average_cpu_inner(int w, int h, const unsigned short *in, unsigned short *out) {
  for (int y = 0; y < h; y++)
    #pragma omp parallel for
    for (int x = 0; x < w; x++)
      out[y * w + x] = (in[4 * y * w + 2 * x] + in[4 * y * w + 2 * x + 1] + in[(4 * y + 2) * w + 2 * x] +
                        in[(4 * y + 2) * w + 2 * x + 1] + 2) /
                       4;
}

// Moves the channel axis last.
void channels_last_repack_serial(int c, int h, int w, const float x[c][h][w], float y[h][w][c]) {
  for (int k = 0; k < c; k++)
    for (int i = 0; i < h; i++)
      for (int j = 0; j < w; j++)
        y[i][j][k] = x[k][i][j];
}

// Moves the channel axis last.
void channels_last_repack_cpu(int c, int h, int w, const float x[c][h][w], float y[h][w][c]) {
  #pragma omp parallel for
  for (int k = 0; k < c; k++)
    for (int i = 0; i < h; i++)
      for (int j = 0; j < w; j++)
        y[i][j][k] = x[k][i][j];
}

// Moves the channel axis last.
void channels_last_repack_cpu_collapse(int c, int h, int w, const float x[c][h][w], float y[h][w][c]) {
  #pragma omp parallel for collapse(3)
  for (int k = 0; k < c; k++)
    for (int i = 0; i < h; i++)
      for (int j = 0; j < w; j++)
        y[i][j][k] = x[k][i][j];
}

// Moves the channel axis last.
void channels_last_repack_cpu_interchange(int c, int h, int w, const float x[c][h][w], float y[h][w][c]) {
  #pragma omp parallel for
  for (int k = 0; k < c; k++)
    for (int j = 0; j < w; j++)
      for (int i = 0; i < h; i++)
        y[i][j][k] = x[k][i][j];
}

// Moves the channel axis last.
void channels_last_repack_cpu_simd(int c, int h, int w, const float x[c][h][w], float y[h][w][c]) {
  #pragma omp parallel for
  for (int k = 0; k < c; k++)
    for (int i = 0; i < h; i++)
      #pragma omp simd
      for (int j = 0; j < w; j++)
        y[i][j][k] = x[k][i][j];
}

// Moves the channel axis last.
void channels_last_repack_cpu_dynamic8(int c, int h, int w, const float x[c][h][w], float y[h][w][c]) {
  #pragma omp parallel for schedule(dynamic, 8)
  for (int k = 0; k < c; k++)
    for (int i = 0; i < h; i++)
      for (int j = 0; j < w; j++)
        y[i][j][k] = x[k][i][j];
}

// Moves the channel axis last.
void channels_last_repack_cpu_guided(int c, int h, int w, const float x[c][h][w], float y[h][w][c]) {
  #pragma omp parallel for schedule(guided)
  for (int k = 0; k < c; k++)
    for (int i = 0; i < h; i++)
      for (int j = 0; j < w; j++)
        y[i][j][k] = x[k][i][j];
}

// Steps a board of cells on a torus.
// loopcast: array a[n * m] range(0, 1)
void wrapped_life_board_serial(int n, int m, const char *a, char *b) {
  for (int i = 0; i < n; i++)
    for (int j = 0; j < m; j++) {
      int c = 0;
      for (int y = -1; y <= 1; y++)
        for (int x = -1; x <= 1; x++)
          if (x || y)
            c += a[(i + y + n) % n * m + (j + x + m) % m];
      b[i * m + j] = c == 3 || (c == 2 && a[i * m + j]);
    }
}

// Steps a board of cells on a torus.
// loopcast: array a[n * m] range(0, 1)
void wrapped_life_board_cpu(int n, int m, const char *a, char *b) {
  #pragma omp parallel for
  for (int i = 0; i < n; i++)
    for (int j = 0; j < m; j++) {
      int c = 0;
      for (int y = -1; y <= 1; y++)
        for (int x = -1; x <= 1; x++)
          if (x || y)
            c += a[(i + y + n) % n * m + (j + x + m) % m];
      b[i * m + j] = c == 3 || (c == 2 && a[i * m + j]);
    }
}

// Steps a board of cells on a torus.
// loopcast: array a[n * m] range(0, 1)
void wrapped_life_board_cpu_collapse(int n, int m, const char *a, char *b) {
  #pragma omp parallel for collapse(2)
  for (int i = 0; i < n; i++)
    for (int j = 0; j < m; j++) {
      int c = 0;
      for (int y = -1; y <= 1; y++)
        for (int x = -1; x <= 1; x++)
          if (x || y)
            c += a[(i + y + n) % n * m + (j + x + m) % m];
      b[i * m + j] = c == 3 || (c == 2 && a[i * m + j]);
    }
}

// Steps a board of cells on a torus.
// loopcast: array a[n * m] range(0, 1)
void wrapped_life_board_cpu_interchange(int n, int m, const char *a, char *b) {
  #pragma omp parallel for
  for (int i = 0; i < n; i++)
    for (int j = 0; j < m; j++) {
      int c = 0;
      for (int x = -1; x <= 1; x++)
        for (int y = -1; y <= 1; y++)
          if (x || y)
            c += a[(i + y + n) % n * m + (j + x + m) % m];
      b[i * m + j] = c == 3 || (c == 2 && a[i * m + j]);
    }
}

// Steps a board of cells on a torus.
// loopcast: array a[n * m] range(0, 1)
void wrapped_life_board_cpu_simd(int n, int m, const char *a, char *b) {
  #pragma omp parallel for
  for (int i = 0; i < n; i++)
    for (int j = 0; j < m; j++) {
      int c = 0;
      for (int y = -1; y <= 1; y++)
        #pragma omp simd reduction(+:c)
        for (int x = -1; x <= 1; x++)
          if (x || y)
            c += a[(i + y + n) % n * m + (j + x + m) % m];
      b[i * m + j] = c == 3 || (c == 2 && a[i * m + j]);
    }
}

// Steps a board of cells on a torus.
// loopcast: array a[n * m] range(0, 1)
void wrapped_life_board_cpu_dynamic8(int n, int m, const char *a, char *b) {
  #pragma omp parallel for schedule(dynamic, 8)
  for (int i = 0; i < n; i++)
    for (int j = 0; j < m; j++) {
      int c = 0;
      for (int y = -1; y <= 1; y++)
        for (int x = -1; x <= 1; x++)
          if (x || y)
            c += a[(i + y + n) % n * m + (j + x + m) % m];
      b[i * m + j] = c == 3 || (c == 2 && a[i * m + j]);
    }
}

// Steps a board of cells on a torus.
// loopcast: array a[n * m] range(0, 1)
void wrapped_life_board_cpu_guided(int n, int m, const char *a, char *b) {
  #pragma omp parallel for schedule(guided)
  for (int i = 0; i < n; i++)
    for (int j = 0; j < m; j++) {
      int c = 0;
      for (int y = -1; y <= 1; y++)
        for (int x = -1; x <= 1; x++)
          if (x || y)
            c += a[(i + y + n) % n * m + (j + x + m) % m];
      b[i * m + j] = c == 3 || (c == 2 && a[i * m + j]);
    }
}

// Inverts many 3 by 3 matrices.
void three_square_inverses_serial(int n, const double a[n][3][3], double b[n][3][3]) {
  for (int r = 0; r < n; r++) {
    double c[3][3], det = 9;
    for (int i = 0; i < 3; i++)
      for (int j = 0; j < 3; j++)
        c[j][i] = a[r][(i + 1) % 3][(j + 1) % 3] * a[r][(i + 2) % 3][(j + 2) % 3] -
                  a[r][(i + 1) % 3][(j + 2) % 3] * a[r][(i + 2) % 3][(j + 1) % 3];
    for (int j = 0; j < 3; j++)
      det += a[r][0][j] * c[j][0];
    for (int i = 0; i < 3; i++)
      for (int j = 0; j < 3; j++)
        b[r][i][j] = c[i][j] / det;
  }
}

// Inverts many 3 by 3 matrices.
void three_square_inverses_cpu(int n, const double a[n][3][3], double b[n][3][3]) {
  #pragma omp parallel for
  for (int r = 0; r < n; r++) {
    double c[3][3], det = 9;
    for (int i = 0; i < 3; i++)
      for (int j = 0; j < 3; j++)
        c[j][i] = a[r][(i + 1) % 3][(j + 1) % 3] * a[r][(i + 2) % 3][(j + 2) % 3] -
                  a[r][(i + 1) % 3][(j + 2) % 3] * a[r][(i + 2) % 3][(j + 1) % 3];
    for (int j = 0; j < 3; j++)
      det += a[r][0][j] * c[j][0];
    for (int i = 0; i < 3; i++)
      for (int j = 0; j < 3; j++)
        b[r][i][j] = c[i][j] / det;
  }
}

// Inverts many 3 by 3 matrices.
void three_square_inverses_cpu_interchange(int n, const double a[n][3][3], double b[n][3][3]) {
  #pragma omp parallel for
  for (int r = 0; r < n; r++) {
    double c[3][3], det = 9;
    for (int j = 0; j < 3; j++)
      for (int i = 0; i < 3; i++)
        c[j][i] = a[r][(i + 1) % 3][(j + 1) % 3] * a[r][(i + 2) % 3][(j + 2) % 3] -
                  a[r][(i + 1) % 3][(j + 2) % 3] * a[r][(i + 2) % 3][(j + 1) % 3];
    for (int j = 0; j < 3; j++)
      det += a[r][0][j] * c[j][0];
    for (int i = 0; i < 3; i++)
      for (int j = 0; j < 3; j++)
        b[r][i][j] = c[i][j] / det;
  }
}

// Inverts many 3 by 3 matrices.
void three_square_inverses_cpu_simd(int n, const double a[n][3][3], double b[n][3][3]) {
  #pragma omp parallel for
  for (int r = 0; r < n; r++) {
    double c[3][3], det = 9;
    for (int i = 0; i < 3; i++)
      #pragma omp simd
      for (int j = 0; j < 3; j++)
        c[j][i] = a[r][(i + 1) % 3][(j + 1) % 3] * a[r][(i + 2) % 3][(j + 2) % 3] -
                  a[r][(i + 1) % 3][(j + 2) % 3] * a[r][(i + 2) % 3][(j + 1) % 3];
    #pragma omp simd reduction(+:det)
    for (int j = 0; j < 3; j++)
      det += a[r][0][j] * c[j][0];
    for (int i = 0; i < 3; i++)
      #pragma omp simd
      for (int j = 0; j < 3; j++)
        b[r][i][j] = c[i][j] / det;
  }
}

// Inverts many 3 by 3 matrices.
void three_square_inverses_cpu_dynamic64(int n, const double a[n][3][3], double b[n][3][3]) {
  #pragma omp parallel for schedule(dynamic, 64)
  for (int r = 0; r < n; r++) {
    double c[3][3], det = 9;
    for (int i = 0; i < 3; i++)
      for (int j = 0; j < 3; j++)
        c[j][i] = a[r][(i + 1) % 3][(j + 1) % 3] * a[r][(i + 2) % 3][(j + 2) % 3] -
                  a[r][(i + 1) % 3][(j + 2) % 3] * a[r][(i + 2) % 3][(j + 1) % 3];
    for (int j = 0; j < 3; j++)
      det += a[r][0][j] * c[j][0];
    for (int i = 0; i < 3; i++)
      for (int j = 0; j < 3; j++)
        b[r][i][j] = c[i][j] / det;
  }
}

// Inverts many 3 by 3 matrices.
void three_square_inverses_interchange(int n, const double a[n][3][3], double b[n][3][3]) {
  for (int r = 0; r < n; r++) {
    double c[3][3], det = 9;
    for (int j = 0; j < 3; j++)
      for (int i = 0; i < 3; i++)
        c[j][i] = a[r][(i + 1) % 3][(j + 1) % 3] * a[r][(i + 2) % 3][(j + 2) % 3] -
                  a[r][(i + 1) % 3][(j + 2) % 3] * a[r][(i + 2) % 3][(j + 1) % 3];
    for (int j = 0; j < 3; j++)
      det += a[r][0][j] * c[j][0];
    for (int i = 0; i < 3; i++)
      for (int j = 0; j < 3; j++)
        b[r][i][j] = c[i][j] / det;
  }
}

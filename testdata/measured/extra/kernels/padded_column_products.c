// Multiplies matrices whose rows are 1024 apart.
// loopcast: sizes n=24
// loopcast: sizes n=61
// loopcast: sizes n=150
// loopcast: sizes n=280
void padded_column_products_serial(int n, const double a[n][1024], const double b[n][1024], double c[n][1024]) {
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++) {
      double s = 0;
      for (int k = 0; k < n; k++)
        s += a[i][k] * b[k][j];
      c[i][j] = s;
    }
}

// Multiplies matrices whose rows are 1024 apart.
// loopcast: sizes n=24
// loopcast: sizes n=61
// loopcast: sizes n=150
// loopcast: sizes n=280
void padded_column_products_cpu(int n, const double a[n][1024], const double b[n][1024], double c[n][1024]) {
  #pragma omp parallel for
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++) {
      double s = 0;
      for (int k = 0; k < n; k++)
        s += a[i][k] * b[k][j];
      c[i][j] = s;
    }
}

// Multiplies matrices whose rows are 1024 apart.
// loopcast: sizes n=24
// loopcast: sizes n=61
// loopcast: sizes n=150
// loopcast: sizes n=280
void padded_column_products_cpu_collapse(int n, const double a[n][1024], const double b[n][1024], double c[n][1024]) {
  #pragma omp parallel for collapse(2)
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++) {
      double s = 0;
      for (int k = 0; k < n; k++)
        s += a[i][k] * b[k][j];
      c[i][j] = s;
    }
}

// Multiplies matrices whose rows are 1024 apart.
// loopcast: sizes n=24
// loopcast: sizes n=61
// loopcast: sizes n=150
// loopcast: sizes n=280
void padded_column_products_cpu_interchange(int n, const double a[n][1024], const double b[n][1024], double c[n][1024]) {
  #pragma omp parallel for
  for (int j = 0; j < n; j++)
    for (int i = 0; i < n; i++) {
      double s = 0;
      for (int k = 0; k < n; k++)
        s += a[i][k] * b[k][j];
      c[i][j] = s;
    }
}

// Multiplies matrices whose rows are 1024 apart.
// loopcast: sizes n=24
// loopcast: sizes n=61
// loopcast: sizes n=150
// loopcast: sizes n=280
void padded_column_products_cpu_simd(int n, const double a[n][1024], const double b[n][1024], double c[n][1024]) {
  #pragma omp parallel for
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++) {
      double s = 0;
      #pragma omp simd reduction(+:s)
      for (int k = 0; k < n; k++)
        s += a[i][k] * b[k][j];
      c[i][j] = s;
    }
}

// Multiplies matrices whose rows are 1024 apart.
// loopcast: sizes n=24
// loopcast: sizes n=61
// loopcast: sizes n=150
// loopcast: sizes n=280
void padded_column_products_cpu_dynamic64(int n, const double a[n][1024], const double b[n][1024], double c[n][1024]) {
  #pragma omp parallel for schedule(dynamic, 64)
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++) {
      double s = 0;
      for (int k = 0; k < n; k++)
        s += a[i][k] * b[k][j];
      c[i][j] = s;
    }
}

// Multiplies matrices whose rows are 1024 apart.
// loopcast: sizes n=24
// loopcast: sizes n=61
// loopcast: sizes n=150
// loopcast: sizes n=280
void padded_column_products_simd(int n, const double a[n][1024], const double b[n][1024], double c[n][1024]) {
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++) {
      double s = 0;
      #pragma omp simd reduction(+:s)
      for (int k = 0; k < n; k++)
        s += a[i][k] * b[k][j];
      c[i][j] = s;
    }
}

// Differentiates elements of 6 by 6 by 6 points.
void spectral_element_gradient_serial(int n, const double d[6][6], const double u[n][6][6][6], double g[n][6][6][6]) {
  for (int e = 0; e < n; e++)
    for (int i = 0; i < 6; i++)
      for (int j = 0; j < 6; j++)
        for (int k = 0; k < 6; k++) {
          double x = 0, y = 0, z = 0;
          for (int l = 0; l < 6; l++) {
            x += d[i][l] * u[e][l][j][k];
            y += d[j][l] * u[e][i][l][k];
            z += d[k][l] * u[e][i][j][l];
          }
          g[e][i][j][k] = x * x + y * y + z * z;
        }
}

// Differentiates elements of 6 by 6 by 6 points.
void spectral_element_gradient_cpu(int n, const double d[6][6], const double u[n][6][6][6], double g[n][6][6][6]) {
  #pragma omp parallel for
  for (int e = 0; e < n; e++)
    for (int i = 0; i < 6; i++)
      for (int j = 0; j < 6; j++)
        for (int k = 0; k < 6; k++) {
          double x = 0, y = 0, z = 0;
          for (int l = 0; l < 6; l++) {
            x += d[i][l] * u[e][l][j][k];
            y += d[j][l] * u[e][i][l][k];
            z += d[k][l] * u[e][i][j][l];
          }
          g[e][i][j][k] = x * x + y * y + z * z;
        }
}

// Differentiates elements of 6 by 6 by 6 points.
void spectral_element_gradient_cpu_collapse(int n, const double d[6][6], const double u[n][6][6][6], double g[n][6][6][6]) {
  #pragma omp parallel for collapse(4)
  for (int e = 0; e < n; e++)
    for (int i = 0; i < 6; i++)
      for (int j = 0; j < 6; j++)
        for (int k = 0; k < 6; k++) {
          double x = 0, y = 0, z = 0;
          for (int l = 0; l < 6; l++) {
            x += d[i][l] * u[e][l][j][k];
            y += d[j][l] * u[e][i][l][k];
            z += d[k][l] * u[e][i][j][l];
          }
          g[e][i][j][k] = x * x + y * y + z * z;
        }
}

// Differentiates elements of 6 by 6 by 6 points.
void spectral_element_gradient_cpu_interchange(int n, const double d[6][6], const double u[n][6][6][6], double g[n][6][6][6]) {
  #pragma omp parallel for
  for (int e = 0; e < n; e++)
    for (int i = 0; i < 6; i++)
      for (int k = 0; k < 6; k++)
        for (int j = 0; j < 6; j++) {
          double x = 0, y = 0, z = 0;
          for (int l = 0; l < 6; l++) {
            x += d[i][l] * u[e][l][j][k];
            y += d[j][l] * u[e][i][l][k];
            z += d[k][l] * u[e][i][j][l];
          }
          g[e][i][j][k] = x * x + y * y + z * z;
        }
}

// Differentiates elements of 6 by 6 by 6 points.
void spectral_element_gradient_cpu_simd(int n, const double d[6][6], const double u[n][6][6][6], double g[n][6][6][6]) {
  #pragma omp parallel for
  for (int e = 0; e < n; e++)
    for (int i = 0; i < 6; i++)
      for (int j = 0; j < 6; j++)
        for (int k = 0; k < 6; k++) {
          double x = 0, y = 0, z = 0;
          #pragma omp simd reduction(+:x,y,z)
          for (int l = 0; l < 6; l++) {
            x += d[i][l] * u[e][l][j][k];
            y += d[j][l] * u[e][i][l][k];
            z += d[k][l] * u[e][i][j][l];
          }
          g[e][i][j][k] = x * x + y * y + z * z;
        }
}

// Differentiates elements of 6 by 6 by 6 points.
void spectral_element_gradient_cpu_dynamic64(int n, const double d[6][6], const double u[n][6][6][6], double g[n][6][6][6]) {
  #pragma omp parallel for schedule(dynamic, 64)
  for (int e = 0; e < n; e++)
    for (int i = 0; i < 6; i++)
      for (int j = 0; j < 6; j++)
        for (int k = 0; k < 6; k++) {
          double x = 0, y = 0, z = 0;
          for (int l = 0; l < 6; l++) {
            x += d[i][l] * u[e][l][j][k];
            y += d[j][l] * u[e][i][l][k];
            z += d[k][l] * u[e][i][j][l];
          }
          g[e][i][j][k] = x * x + y * y + z * z;
        }
}

// Differentiates elements of 6 by 6 by 6 points.
void spectral_element_gradient_cpu_inner(int n, const double d[6][6], const double u[n][6][6][6], double g[n][6][6][6]) {
  for (int e = 0; e < n; e++)
    #pragma omp parallel for
    for (int i = 0; i < 6; i++)
      for (int j = 0; j < 6; j++)
        for (int k = 0; k < 6; k++) {
          double x = 0, y = 0, z = 0;
          for (int l = 0; l < 6; l++) {
            x += d[i][l] * u[e][l][j][k];
            y += d[j][l] * u[e][i][l][k];
            z += d[k][l] * u[e][i][j][l];
          }
          g[e][i][j][k] = x * x + y * y + z * z;
        }
}

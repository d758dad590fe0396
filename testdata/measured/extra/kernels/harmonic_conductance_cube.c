#define MEAN(p, q) (2 * (p) * (q) / ((p) + (q)))
// Applies a diffusion operator with harmonic means.
void harmonic_conductance_cube_serial(int n, const double k[n + 1][n + 1][n + 1], const double u[n + 1][n + 1][n + 1],
                                      double r[n][n][n]) {
  for (int x = 0; x < n; x++)
    for (int y = 0; y < n; y++)
      for (int z = 0; z < n; z++)
        r[x][y][z] = MEAN(k[x][y][z], k[x + 1][y][z]) * (u[x + 1][y][z] - u[x][y][z]) +
                     MEAN(k[x][y][z], k[x][y + 1][z]) * (u[x][y + 1][z] - u[x][y][z]) +
                     MEAN(k[x][y][z], k[x][y][z + 1]) * (u[x][y][z + 1] - u[x][y][z]);
}

// Applies a diffusion operator with harmonic means.
void harmonic_conductance_cube_cpu(int n, const double k[n + 1][n + 1][n + 1], const double u[n + 1][n + 1][n + 1],
                                      double r[n][n][n]) {
  #pragma omp parallel for
  for (int x = 0; x < n; x++)
    for (int y = 0; y < n; y++)
      for (int z = 0; z < n; z++)
        r[x][y][z] = MEAN(k[x][y][z], k[x + 1][y][z]) * (u[x + 1][y][z] - u[x][y][z]) +
                     MEAN(k[x][y][z], k[x][y + 1][z]) * (u[x][y + 1][z] - u[x][y][z]) +
                     MEAN(k[x][y][z], k[x][y][z + 1]) * (u[x][y][z + 1] - u[x][y][z]);
}

// Applies a diffusion operator with harmonic means.
void harmonic_conductance_cube_cpu_collapse(int n, const double k[n + 1][n + 1][n + 1], const double u[n + 1][n + 1][n + 1],
                                      double r[n][n][n]) {
  #pragma omp parallel for collapse(3)
  for (int x = 0; x < n; x++)
    for (int y = 0; y < n; y++)
      for (int z = 0; z < n; z++)
        r[x][y][z] = MEAN(k[x][y][z], k[x + 1][y][z]) * (u[x + 1][y][z] - u[x][y][z]) +
                     MEAN(k[x][y][z], k[x][y + 1][z]) * (u[x][y + 1][z] - u[x][y][z]) +
                     MEAN(k[x][y][z], k[x][y][z + 1]) * (u[x][y][z + 1] - u[x][y][z]);
}

// Applies a diffusion operator with harmonic means.
void harmonic_conductance_cube_cpu_interchange(int n, const double k[n + 1][n + 1][n + 1], const double u[n + 1][n + 1][n + 1],
                                      double r[n][n][n]) {
  #pragma omp parallel for
  for (int x = 0; x < n; x++)
    for (int z = 0; z < n; z++)
      for (int y = 0; y < n; y++)
        r[x][y][z] = MEAN(k[x][y][z], k[x + 1][y][z]) * (u[x + 1][y][z] - u[x][y][z]) +
                     MEAN(k[x][y][z], k[x][y + 1][z]) * (u[x][y + 1][z] - u[x][y][z]) +
                     MEAN(k[x][y][z], k[x][y][z + 1]) * (u[x][y][z + 1] - u[x][y][z]);
}

// Applies a diffusion operator with harmonic means.
void harmonic_conductance_cube_cpu_simd(int n, const double k[n + 1][n + 1][n + 1], const double u[n + 1][n + 1][n + 1],
                                      double r[n][n][n]) {
  #pragma omp parallel for
  for (int x = 0; x < n; x++)
    for (int y = 0; y < n; y++)
      #pragma omp simd
      for (int z = 0; z < n; z++)
        r[x][y][z] = MEAN(k[x][y][z], k[x + 1][y][z]) * (u[x + 1][y][z] - u[x][y][z]) +
                     MEAN(k[x][y][z], k[x][y + 1][z]) * (u[x][y + 1][z] - u[x][y][z]) +
                     MEAN(k[x][y][z], k[x][y][z + 1]) * (u[x][y][z + 1] - u[x][y][z]);
}

// Applies a diffusion operator with harmonic means.
void harmonic_conductance_cube_cpu_dynamic8(int n, const double k[n + 1][n + 1][n + 1], const double u[n + 1][n + 1][n + 1],
                                      double r[n][n][n]) {
  #pragma omp parallel for schedule(dynamic, 8)
  for (int x = 0; x < n; x++)
    for (int y = 0; y < n; y++)
      for (int z = 0; z < n; z++)
        r[x][y][z] = MEAN(k[x][y][z], k[x + 1][y][z]) * (u[x + 1][y][z] - u[x][y][z]) +
                     MEAN(k[x][y][z], k[x][y + 1][z]) * (u[x][y + 1][z] - u[x][y][z]) +
                     MEAN(k[x][y][z], k[x][y][z + 1]) * (u[x][y][z + 1] - u[x][y][z]);
}

// Applies a diffusion operator with harmonic means.
void harmonic_conductance_cube_cpu_inner(int n, const double k[n + 1][n + 1][n + 1], const double u[n + 1][n + 1][n + 1],
                                      double r[n][n][n]) {
  for (int x = 0; x < n; x++)
    #pragma omp parallel for
    for (int y = 0; y < n; y++)
      for (int z = 0; z < n; z++)
        r[x][y][z] = MEAN(k[x][y][z], k[x + 1][y][z]) * (u[x + 1][y][z] - u[x][y][z]) +
                     MEAN(k[x][y][z], k[x][y + 1][z]) * (u[x][y + 1][z] - u[x][y][z]) +
                     MEAN(k[x][y][z], k[x][y][z + 1]) * (u[x][y][z + 1] - u[x][y][z]);
}

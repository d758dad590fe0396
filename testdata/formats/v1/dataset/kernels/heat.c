// Steps the heat equation on an n by n plate.
// loopcast: set n=2048 steps=200
void heat(int n, int steps, double now[n][n], double next[n][n]) {
  for (int t = 0; t < steps; t++) {
    for (int i = 1; i < n - 1; i++)
      for (int j = 1; j < n - 1; j++)
        next[i][j] = now[i][j] + 0.2 * (now[i - 1][j] + now[i + 1][j] + now[i][j - 1] + now[i][j + 1] - 4 * now[i][j]);
    for (int i = 1; i < n - 1; i++)
      for (int j = 1; j < n - 1; j++)
        now[i][j] = next[i][j];
  }
}

// Steps the heat equation on an n by n plate.
// loopcast: set n=2048 steps=200
void heat_cpu(int n, int steps, double now[n][n], double next[n][n]) {
  for (int t = 0; t < steps; t++) {
    #pragma omp parallel for
    for (int i = 1; i < n - 1; i++)
      for (int j = 1; j < n - 1; j++)
        next[i][j] = now[i][j] + 0.2 * (now[i - 1][j] + now[i + 1][j] + now[i][j - 1] + now[i][j + 1] - 4 * now[i][j]);
    #pragma omp parallel for
    for (int i = 1; i < n - 1; i++)
      for (int j = 1; j < n - 1; j++)
        now[i][j] = next[i][j];
  }
}

// Steps the heat equation on an n by n plate.
// loopcast: set n=2048 steps=200
void heat_cpu_collapse(int n, int steps, double now[n][n], double next[n][n]) {
  for (int t = 0; t < steps; t++) {
    #pragma omp parallel for collapse(2)
    for (int i = 1; i < n - 1; i++)
      for (int j = 1; j < n - 1; j++)
        next[i][j] = now[i][j] + 0.2 * (now[i - 1][j] + now[i + 1][j] + now[i][j - 1] + now[i][j + 1] - 4 * now[i][j]);
    #pragma omp parallel for collapse(2)
    for (int i = 1; i < n - 1; i++)
      for (int j = 1; j < n - 1; j++)
        now[i][j] = next[i][j];
  }
}

// Steps the heat equation on an n by n plate.
// loopcast: set n=2048 steps=200
void heat_cpu_interchange(int n, int steps, double now[n][n], double next[n][n]) {
  for (int t = 0; t < steps; t++) {
    #pragma omp parallel for
    for (int j = 1; j < n - 1; j++)
      for (int i = 1; i < n - 1; i++)
        next[i][j] = now[i][j] + 0.2 * (now[i - 1][j] + now[i + 1][j] + now[i][j - 1] + now[i][j + 1] - 4 * now[i][j]);
    #pragma omp parallel for
    for (int j = 1; j < n - 1; j++)
      for (int i = 1; i < n - 1; i++)
        now[i][j] = next[i][j];
  }
}

// Steps the heat equation on an n by n plate.
// loopcast: set n=2048 steps=200
void heat_cpu_simd(int n, int steps, double now[n][n], double next[n][n]) {
  for (int t = 0; t < steps; t++) {
    #pragma omp parallel for
    for (int i = 1; i < n - 1; i++)
      #pragma omp simd
      for (int j = 1; j < n - 1; j++)
        next[i][j] = now[i][j] + 0.2 * (now[i - 1][j] + now[i + 1][j] + now[i][j - 1] + now[i][j + 1] - 4 * now[i][j]);
    #pragma omp parallel for
    for (int i = 1; i < n - 1; i++)
      #pragma omp simd
      for (int j = 1; j < n - 1; j++)
        now[i][j] = next[i][j];
  }
}

// Steps the heat equation on an n by n plate.
// loopcast: set n=2048 steps=200
void heat_cpu_dynamic8(int n, int steps, double now[n][n], double next[n][n]) {
  for (int t = 0; t < steps; t++) {
    #pragma omp parallel for schedule(dynamic, 8)
    for (int i = 1; i < n - 1; i++)
      for (int j = 1; j < n - 1; j++)
        next[i][j] = now[i][j] + 0.2 * (now[i - 1][j] + now[i + 1][j] + now[i][j - 1] + now[i][j + 1] - 4 * now[i][j]);
    #pragma omp parallel for schedule(dynamic, 8)
    for (int i = 1; i < n - 1; i++)
      for (int j = 1; j < n - 1; j++)
        now[i][j] = next[i][j];
  }
}

// Steps the heat equation on an n by n plate.
// loopcast: set n=2048 steps=200
void heat_cpu_inner(int n, int steps, double now[n][n], double next[n][n]) {
  for (int t = 0; t < steps; t++) {
    for (int i = 1; i < n - 1; i++)
      #pragma omp parallel for
      for (int j = 1; j < n - 1; j++)
        next[i][j] = now[i][j] + 0.2 * (now[i - 1][j] + now[i + 1][j] + now[i][j - 1] + now[i][j + 1] - 4 * now[i][j]);
    for (int i = 1; i < n - 1; i++)
      #pragma omp parallel for
      for (int j = 1; j < n - 1; j++)
        now[i][j] = next[i][j];
  }
}

// Finds each cell's steepest neighbour.
void terrain_steepest_exit_serial(int n, int m, const float z[n + 2][m + 2], char exit[n][m]) {
  for (int i = 0; i < n; i++)
    for (int j = 0; j < m; j++) {
      float best = 0;
      int way = 4;
      for (int k = 0; k < 9; k++) {
        float s = (z[i + 1][j + 1] - z[i + k / 3][j + k % 3]) * (k & 1 ? 1 : 0.7071f);
        if (s > best) {
          best = s;
          way = k;
        }
      }
      exit[i][j] = way;
    }
}

// Finds each cell's steepest neighbour.
void terrain_steepest_exit_cpu(int n, int m, const float z[n + 2][m + 2], char exit[n][m]) {
  #pragma omp parallel for
  for (int i = 0; i < n; i++)
    for (int j = 0; j < m; j++) {
      float best = 0;
      int way = 4;
      for (int k = 0; k < 9; k++) {
        float s = (z[i + 1][j + 1] - z[i + k / 3][j + k % 3]) * (k & 1 ? 1 : 0.7071f);
        if (s > best) {
          best = s;
          way = k;
        }
      }
      exit[i][j] = way;
    }
}

// Finds each cell's steepest neighbour.
void terrain_steepest_exit_cpu_collapse(int n, int m, const float z[n + 2][m + 2], char exit[n][m]) {
  #pragma omp parallel for collapse(2)
  for (int i = 0; i < n; i++)
    for (int j = 0; j < m; j++) {
      float best = 0;
      int way = 4;
      for (int k = 0; k < 9; k++) {
        float s = (z[i + 1][j + 1] - z[i + k / 3][j + k % 3]) * (k & 1 ? 1 : 0.7071f);
        if (s > best) {
          best = s;
          way = k;
        }
      }
      exit[i][j] = way;
    }
}

// Finds each cell's steepest neighbour.
void terrain_steepest_exit_cpu_interchange(int n, int m, const float z[n + 2][m + 2], char exit[n][m]) {
  #pragma omp parallel for
  for (int j = 0; j < m; j++)
    for (int i = 0; i < n; i++) {
      float best = 0;
      int way = 4;
      for (int k = 0; k < 9; k++) {
        float s = (z[i + 1][j + 1] - z[i + k / 3][j + k % 3]) * (k & 1 ? 1 : 0.7071f);
        if (s > best) {
          best = s;
          way = k;
        }
      }
      exit[i][j] = way;
    }
}

// Finds each cell's steepest neighbour.
void terrain_steepest_exit_cpu_dynamic64(int n, int m, const float z[n + 2][m + 2], char exit[n][m]) {
  #pragma omp parallel for schedule(dynamic, 64)
  for (int i = 0; i < n; i++)
    for (int j = 0; j < m; j++) {
      float best = 0;
      int way = 4;
      for (int k = 0; k < 9; k++) {
        float s = (z[i + 1][j + 1] - z[i + k / 3][j + k % 3]) * (k & 1 ? 1 : 0.7071f);
        if (s > best) {
          best = s;
          way = k;
        }
      }
      exit[i][j] = way;
    }
}

// Finds each cell's steepest neighbour.
void terrain_steepest_exit_cpu_guided(int n, int m, const float z[n + 2][m + 2], char exit[n][m]) {
  #pragma omp parallel for schedule(guided)
  for (int i = 0; i < n; i++)
    for (int j = 0; j < m; j++) {
      float best = 0;
      int way = 4;
      for (int k = 0; k < 9; k++) {
        float s = (z[i + 1][j + 1] - z[i + k / 3][j + k % 3]) * (k & 1 ? 1 : 0.7071f);
        if (s > best) {
          best = s;
          way = k;
        }
      }
      exit[i][j] = way;
    }
}

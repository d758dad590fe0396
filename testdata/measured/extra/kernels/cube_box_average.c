// Averages 27 neighbours.
void cube_box_average_serial(int n, const float a[n + 2][n + 2][n + 2], float b[n][n][n]) {
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++)
      for (int k = 0; k < n; k++) {
        float s = 0;
        for (int x = 0; x < 3; x++)
          for (int y = 0; y < 3; y++)
            for (int z = 0; z < 3; z++)
              s += a[i + x][j + y][k + z];
        b[i][j][k] = s / 27;
      }
}

// Averages 27 neighbours.
void cube_box_average_cpu(int n, const float a[n + 2][n + 2][n + 2], float b[n][n][n]) {
  #pragma omp parallel for
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++)
      for (int k = 0; k < n; k++) {
        float s = 0;
        for (int x = 0; x < 3; x++)
          for (int y = 0; y < 3; y++)
            for (int z = 0; z < 3; z++)
              s += a[i + x][j + y][k + z];
        b[i][j][k] = s / 27;
      }
}

// Averages 27 neighbours.
void cube_box_average_cpu_collapse(int n, const float a[n + 2][n + 2][n + 2], float b[n][n][n]) {
  #pragma omp parallel for collapse(3)
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++)
      for (int k = 0; k < n; k++) {
        float s = 0;
        for (int x = 0; x < 3; x++)
          for (int y = 0; y < 3; y++)
            for (int z = 0; z < 3; z++)
              s += a[i + x][j + y][k + z];
        b[i][j][k] = s / 27;
      }
}

// Averages 27 neighbours.
void cube_box_average_cpu_interchange(int n, const float a[n + 2][n + 2][n + 2], float b[n][n][n]) {
  #pragma omp parallel for
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++)
      for (int k = 0; k < n; k++) {
        float s = 0;
        for (int x = 0; x < 3; x++)
          for (int z = 0; z < 3; z++)
            for (int y = 0; y < 3; y++)
              s += a[i + x][j + y][k + z];
        b[i][j][k] = s / 27;
      }
}

// Averages 27 neighbours.
void cube_box_average_cpu_simd(int n, const float a[n + 2][n + 2][n + 2], float b[n][n][n]) {
  #pragma omp parallel for
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++)
      for (int k = 0; k < n; k++) {
        float s = 0;
        for (int x = 0; x < 3; x++)
          for (int y = 0; y < 3; y++)
            #pragma omp simd reduction(+:s)
            for (int z = 0; z < 3; z++)
              s += a[i + x][j + y][k + z];
        b[i][j][k] = s / 27;
      }
}

// Averages 27 neighbours.
void cube_box_average_cpu_dynamic8(int n, const float a[n + 2][n + 2][n + 2], float b[n][n][n]) {
  #pragma omp parallel for schedule(dynamic, 8)
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++)
      for (int k = 0; k < n; k++) {
        float s = 0;
        for (int x = 0; x < 3; x++)
          for (int y = 0; y < 3; y++)
            for (int z = 0; z < 3; z++)
              s += a[i + x][j + y][k + z];
        b[i][j][k] = s / 27;
      }
}

// Averages 27 neighbours.
void cube_box_average_cpu_guided(int n, const float a[n + 2][n + 2][n + 2], float b[n][n][n]) {
  #pragma omp parallel for schedule(guided)
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++)
      for (int k = 0; k < n; k++) {
        float s = 0;
        for (int x = 0; x < 3; x++)
          for (int y = 0; y < 3; y++)
            for (int z = 0; z < 3; z++)
              s += a[i + x][j + y][k + z];
        b[i][j][k] = s / 27;
      }
}

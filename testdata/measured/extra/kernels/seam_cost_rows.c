// Accumulates the cheapest seam, row by row.
void seam_cost_rows_serial(int w, int h, const int e[h + 1][w + 2], int c[h + 1][w + 2]) {
  for (int y = 1; y <= h; y++)
    for (int x = 1; x <= w; x++) {
      int m = c[y - 1][x - 1] < c[y - 1][x] ? c[y - 1][x - 1] : c[y - 1][x];
      c[y][x] = e[y][x] + (c[y - 1][x + 1] < m ? c[y - 1][x + 1] : m);
    }
}

// Accumulates the cheapest seam, row by row.
void seam_cost_rows_cpu(int w, int h, const int e[h + 1][w + 2], int c[h + 1][w + 2]) {
  for (int y = 1; y <= h; y++)
    #pragma omp parallel for
    for (int x = 1; x <= w; x++) {
      int m = c[y - 1][x - 1] < c[y - 1][x] ? c[y - 1][x - 1] : c[y - 1][x];
      c[y][x] = e[y][x] + (c[y - 1][x + 1] < m ? c[y - 1][x + 1] : m);
    }
}

// Accumulates the cheapest seam, row by row.
void seam_cost_rows_cpu_simd(int w, int h, const int e[h + 1][w + 2], int c[h + 1][w + 2]) {
  for (int y = 1; y <= h; y++)
    #pragma omp parallel for simd
    for (int x = 1; x <= w; x++) {
      int m = c[y - 1][x - 1] < c[y - 1][x] ? c[y - 1][x - 1] : c[y - 1][x];
      c[y][x] = e[y][x] + (c[y - 1][x + 1] < m ? c[y - 1][x + 1] : m);
    }
}

// Accumulates the cheapest seam, row by row.
void seam_cost_rows_cpu_dynamic1(int w, int h, const int e[h + 1][w + 2], int c[h + 1][w + 2]) {
  for (int y = 1; y <= h; y++)
    #pragma omp parallel for schedule(dynamic, 1)
    for (int x = 1; x <= w; x++) {
      int m = c[y - 1][x - 1] < c[y - 1][x] ? c[y - 1][x - 1] : c[y - 1][x];
      c[y][x] = e[y][x] + (c[y - 1][x + 1] < m ? c[y - 1][x + 1] : m);
    }
}

#include <stdlib.h>

// Counts the attacking pairs on each board.
void queen_attack_counts_serial(int n, int m, const int *row, int *attacks) {
  for (int b = 0; b < n; b++) {
    int c = 0;
    for (int i = 0; i < m; i++)
      for (int j = i + 1; j < m; j++)
        c += row[b * m + i] == row[b * m + j] || abs(row[b * m + i] - row[b * m + j]) == j - i;
    attacks[b] = c;
  }
}

// Counts the attacking pairs on each board.
void queen_attack_counts_cpu(int n, int m, const int *row, int *attacks) {
  #pragma omp parallel for
  for (int b = 0; b < n; b++) {
    int c = 0;
    for (int i = 0; i < m; i++)
      for (int j = i + 1; j < m; j++)
        c += row[b * m + i] == row[b * m + j] || abs(row[b * m + i] - row[b * m + j]) == j - i;
    attacks[b] = c;
  }
}

// Counts the attacking pairs on each board.
void queen_attack_counts_cpu_simd(int n, int m, const int *row, int *attacks) {
  #pragma omp parallel for
  for (int b = 0; b < n; b++) {
    int c = 0;
    for (int i = 0; i < m; i++)
      #pragma omp simd reduction(+:c)
      for (int j = i + 1; j < m; j++)
        c += row[b * m + i] == row[b * m + j] || abs(row[b * m + i] - row[b * m + j]) == j - i;
    attacks[b] = c;
  }
}

// Counts the attacking pairs on each board.
void queen_attack_counts_cpu_dynamic1(int n, int m, const int *row, int *attacks) {
  #pragma omp parallel for schedule(dynamic, 1)
  for (int b = 0; b < n; b++) {
    int c = 0;
    for (int i = 0; i < m; i++)
      for (int j = i + 1; j < m; j++)
        c += row[b * m + i] == row[b * m + j] || abs(row[b * m + i] - row[b * m + j]) == j - i;
    attacks[b] = c;
  }
}

// Counts the clauses that each assignment meets.
// loopcast: array literal[3 * m] index(500), value[500 * n] range(0, 1)
void clause_satisfaction_counts_serial(int n, int m, const int *literal, const char *value, int *met) {
  for (int a = 0; a < n; a++) {
    int c = 0;
    for (int k = 0; k < m; k++)
      if (value[500 * a + literal[3 * k]] || !value[500 * a + literal[3 * k + 1]] ||
          value[500 * a + literal[3 * k + 2]])
        c++;
    met[a] = c;
  }
}

// Counts the clauses that each assignment meets.
// loopcast: array literal[3 * m] index(500), value[500 * n] range(0, 1)
void clause_satisfaction_counts_cpu(int n, int m, const int *literal, const char *value, int *met) {
  #pragma omp parallel for
  for (int a = 0; a < n; a++) {
    int c = 0;
    for (int k = 0; k < m; k++)
      if (value[500 * a + literal[3 * k]] || !value[500 * a + literal[3 * k + 1]] ||
          value[500 * a + literal[3 * k + 2]])
        c++;
    met[a] = c;
  }
}

// Counts the clauses that each assignment meets.
// loopcast: array literal[3 * m] index(500), value[500 * n] range(0, 1)
void clause_satisfaction_counts_cpu_simd(int n, int m, const int *literal, const char *value, int *met) {
  #pragma omp parallel for
  for (int a = 0; a < n; a++) {
    int c = 0;
    #pragma omp simd reduction(+:c)
    for (int k = 0; k < m; k++)
      if (value[500 * a + literal[3 * k]] || !value[500 * a + literal[3 * k + 1]] ||
          value[500 * a + literal[3 * k + 2]])
        c++;
    met[a] = c;
  }
}

// Counts the clauses that each assignment meets.
// loopcast: array literal[3 * m] index(500), value[500 * n] range(0, 1)
void clause_satisfaction_counts_cpu_dynamic8(int n, int m, const int *literal, const char *value, int *met) {
  #pragma omp parallel for schedule(dynamic, 8)
  for (int a = 0; a < n; a++) {
    int c = 0;
    for (int k = 0; k < m; k++)
      if (value[500 * a + literal[3 * k]] || !value[500 * a + literal[3 * k + 1]] ||
          value[500 * a + literal[3 * k + 2]])
        c++;
    met[a] = c;
  }
}

// Counts the clauses that each assignment meets.
// loopcast: array literal[3 * m] index(500), value[500 * n] range(0, 1)
void clause_satisfaction_counts_simd(int n, int m, const int *literal, const char *value, int *met) {
  for (int a = 0; a < n; a++) {
    int c = 0;
    #pragma omp simd reduction(+:c)
    for (int k = 0; k < m; k++)
      if (value[500 * a + literal[3 * k]] || !value[500 * a + literal[3 * k + 1]] ||
          value[500 * a + literal[3 * k + 2]])
        c++;
    met[a] = c;
  }
}

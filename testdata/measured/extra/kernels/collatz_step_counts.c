// Counts each start's Collatz steps.
void collatz_step_counts_serial(int n, int *steps) {
  for (int i = 0; i < n; i++) {
    unsigned long x = i + 1;
    int s = 0;
    while (x != 1) {
      x = x & 1 ? 3 * x + 1 : x >> 1;
      s++;
    }
    steps[i] = s;
  }
}

// Counts each start's Collatz steps.
void collatz_step_counts_cpu(int n, int *steps) {
  #pragma omp parallel for
  for (int i = 0; i < n; i++) {
    unsigned long x = i + 1;
    int s = 0;
    while (x != 1) {
      x = x & 1 ? 3 * x + 1 : x >> 1;
      s++;
    }
    steps[i] = s;
  }
}

// Counts each start's Collatz steps.
void collatz_step_counts_cpu_dynamic8(int n, int *steps) {
  #pragma omp parallel for schedule(dynamic, 8)
  for (int i = 0; i < n; i++) {
    unsigned long x = i + 1;
    int s = 0;
    while (x != 1) {
      x = x & 1 ? 3 * x + 1 : x >> 1;
      s++;
    }
    steps[i] = s;
  }
}

// Counts each start's Collatz steps.
void collatz_step_counts_cpu_guided(int n, int *steps) {
  #pragma omp parallel for schedule(guided)
  for (int i = 0; i < n; i++) {
    unsigned long x = i + 1;
    int s = 0;
    while (x != 1) {
      x = x & 1 ? 3 * x + 1 : x >> 1;
      s++;
    }
    steps[i] = s;
  }
}

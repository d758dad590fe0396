// Sums the decimal digits of scrambled keys.
void digit_sum_table_serial(int n, const int *key, int *sum) {
  for (int i = 0; i < n; i++) {
    unsigned x = key[i] * 2654435761u + i;
    int s = 0;
    while (x > 0) {
      s += x % 10;
      x /= 10;
    }
    sum[i] = s;
  }
}

// Sums the decimal digits of scrambled keys.
void digit_sum_table_cpu(int n, const int *key, int *sum) {
  #pragma omp parallel for
  for (int i = 0; i < n; i++) {
    unsigned x = key[i] * 2654435761u + i;
    int s = 0;
    while (x > 0) {
      s += x % 10;
      x /= 10;
    }
    sum[i] = s;
  }
}

// Sums the decimal digits of scrambled keys.
void digit_sum_table_cpu_dynamic1(int n, const int *key, int *sum) {
  #pragma omp parallel for schedule(dynamic, 1)
  for (int i = 0; i < n; i++) {
    unsigned x = key[i] * 2654435761u + i;
    int s = 0;
    while (x > 0) {
      s += x % 10;
      x /= 10;
    }
    sum[i] = s;
  }
}

// Sums the decimal digits of scrambled keys.
void digit_sum_table_cpu_guided(int n, const int *key, int *sum) {
  #pragma omp parallel for schedule(guided)
  for (int i = 0; i < n; i++) {
    unsigned x = key[i] * 2654435761u + i;
    int s = 0;
    while (x > 0) {
      s += x % 10;
      x /= 10;
    }
    sum[i] = s;
  }
}

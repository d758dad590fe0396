// Marks primes by trial division.
void trial_division_flags_serial(int n, char *prime) {
  for (int i = 0; i < n; i++) {
    int ok = i > 1;
    for (int d = 2; d * d <= i; d++)
      if (i % d == 0) {
        ok = 0;
        break;
      }
    prime[i] = ok;
  }
}

// Marks primes by trial division.
void trial_division_flags_cpu(int n, char *prime) {
  #pragma omp parallel for
  for (int i = 0; i < n; i++) {
    int ok = i > 1;
    for (int d = 2; d * d <= i; d++)
      if (i % d == 0) {
        ok = 0;
        break;
      }
    prime[i] = ok;
  }
}

// Marks primes by trial division.
void trial_division_flags_cpu_dynamic8(int n, char *prime) {
  #pragma omp parallel for schedule(dynamic, 8)
  for (int i = 0; i < n; i++) {
    int ok = i > 1;
    for (int d = 2; d * d <= i; d++)
      if (i % d == 0) {
        ok = 0;
        break;
      }
    prime[i] = ok;
  }
}

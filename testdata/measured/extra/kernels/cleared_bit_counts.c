// Counts bits by clearing the lowest.
// loopcast: array word[n] range(0, 2000000000)
long cleared_bit_counts_serial(int n, const unsigned *word) {
  long total = 0;
  for (int i = 0; i < n; i++)
    for (unsigned w = word[i]; w; w &= w - 1)
      total++;
  return total;
}

// Counts bits by clearing the lowest.
// loopcast: array word[n] range(0, 2000000000)
long cleared_bit_counts_cpu(int n, const unsigned *word) {
  long total = 0;
  #pragma omp parallel for reduction(+:total)
  for (int i = 0; i < n; i++)
    for (unsigned w = word[i]; w; w &= w - 1)
      total++;
  return total;
}

// Counts bits by clearing the lowest.
// loopcast: array word[n] range(0, 2000000000)
long cleared_bit_counts_cpu_dynamic64(int n, const unsigned *word) {
  long total = 0;
  #pragma omp parallel for schedule(dynamic, 64) reduction(+:total)
  for (int i = 0; i < n; i++)
    for (unsigned w = word[i]; w; w &= w - 1)
      total++;
  return total;
}

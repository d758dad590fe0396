// Finds the cheapest order of a chain of products.
// loopcast: array cost[n * n], p[n + 1]
void chain_split_costs_serial(int n, const int *p, long *cost) {
  for (int len = 1; len < n; len++)
    for (int i = 0; i < n - len; i++) {
      long best = 1L << 60;
      for (int k = i; k < i + len; k++) {
        long c = cost[i * n + k] + cost[(k + 1) * n + i + len] + p[i] * p[k + 1] * p[i + len + 1];
        if (c < best)
          best = c;
      }
      cost[i * n + i + len] = best;
    }
}

// Finds the cheapest order of a chain of products.
// loopcast: array cost[n * n], p[n + 1]
void chain_split_costs_cpu(int n, const int *p, long *cost) {
  for (int len = 1; len < n; len++)
    #pragma omp parallel for
    for (int i = 0; i < n - len; i++) {
      long best = 1L << 60;
      for (int k = i; k < i + len; k++) {
        long c = cost[i * n + k] + cost[(k + 1) * n + i + len] + p[i] * p[k + 1] * p[i + len + 1];
        if (c < best)
          best = c;
      }
      cost[i * n + i + len] = best;
    }
}

// Finds the cheapest order of a chain of products.
// loopcast: array cost[n * n], p[n + 1]
void chain_split_costs_cpu_simd(int n, const int *p, long *cost) {
  for (int len = 1; len < n; len++)
    #pragma omp parallel for
    for (int i = 0; i < n - len; i++) {
      long best = 1L << 60;
      #pragma omp simd reduction(min:best)
      for (int k = i; k < i + len; k++) {
        long c = cost[i * n + k] + cost[(k + 1) * n + i + len] + p[i] * p[k + 1] * p[i + len + 1];
        if (c < best)
          best = c;
      }
      cost[i * n + i + len] = best;
    }
}

// Finds the cheapest order of a chain of products.
// loopcast: array cost[n * n], p[n + 1]
void chain_split_costs_cpu_dynamic1(int n, const int *p, long *cost) {
  for (int len = 1; len < n; len++)
    #pragma omp parallel for schedule(dynamic, 1)
    for (int i = 0; i < n - len; i++) {
      long best = 1L << 60;
      for (int k = i; k < i + len; k++) {
        long c = cost[i * n + k] + cost[(k + 1) * n + i + len] + p[i] * p[k + 1] * p[i + len + 1];
        if (c < best)
          best = c;
      }
      cost[i * n + i + len] = best;
    }
}

// Finds the cheapest order of a chain of products.
// loopcast: array cost[n * n], p[n + 1]
void chain_split_costs_simd(int n, const int *p, long *cost) {
  for (int len = 1; len < n; len++)
    for (int i = 0; i < n - len; i++) {
      long best = 1L << 60;
      #pragma omp simd reduction(min:best)
      for (int k = i; k < i + len; k++) {
        long c = cost[i * n + k] + cost[(k + 1) * n + i + len] + p[i] * p[k + 1] * p[i + len + 1];
        if (c < best)
          best = c;
      }
      cost[i * n + i + len] = best;
    }
}

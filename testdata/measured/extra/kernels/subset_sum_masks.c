// Counts the subsets that reach a total.
// loopcast: array weight[20]
int subset_sum_masks_serial(int n, const int *weight) {
  int hits = 0;
  for (int mask = 0; mask < n; mask++) {
    int s = 0;
    for (int b = 0; b < 20; b++)
      if (mask >> b & 1)
        s += weight[b];
    hits += s == 300;
  }
  return hits;
}

// Counts the subsets that reach a total.
// loopcast: array weight[20]
int subset_sum_masks_cpu(int n, const int *weight) {
  int hits = 0;
  #pragma omp parallel for reduction(+:hits)
  for (int mask = 0; mask < n; mask++) {
    int s = 0;
    for (int b = 0; b < 20; b++)
      if (mask >> b & 1)
        s += weight[b];
    hits += s == 300;
  }
  return hits;
}

// Counts the subsets that reach a total.
// loopcast: array weight[20]
int subset_sum_masks_cpu_simd(int n, const int *weight) {
  int hits = 0;
  #pragma omp parallel for reduction(+:hits)
  for (int mask = 0; mask < n; mask++) {
    int s = 0;
    #pragma omp simd reduction(+:s)
    for (int b = 0; b < 20; b++)
      if (mask >> b & 1)
        s += weight[b];
    hits += s == 300;
  }
  return hits;
}

// Counts the subsets that reach a total.
// loopcast: array weight[20]
int subset_sum_masks_cpu_dynamic1(int n, const int *weight) {
  int hits = 0;
  #pragma omp parallel for schedule(dynamic, 1) reduction(+:hits)
  for (int mask = 0; mask < n; mask++) {
    int s = 0;
    for (int b = 0; b < 20; b++)
      if (mask >> b & 1)
        s += weight[b];
    hits += s == 300;
  }
  return hits;
}

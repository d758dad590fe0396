// Answers prefix sums from a Fenwick tree.
// loopcast: array tree[n], query[n] index(n)
void fenwick_prefix_queries_serial(int n, const int *tree, const int *query, long *out) {
  for (int i = 0; i < n; i++) {
    long s = 0;
    for (int k = query[i]; k > 0; k -= k & -k)
      s += tree[k];
    out[i] = s;
  }
}

// Answers prefix sums from a Fenwick tree.
// loopcast: array tree[n], query[n] index(n)
void fenwick_prefix_queries_cpu(int n, const int *tree, const int *query, long *out) {
  #pragma omp parallel for
  for (int i = 0; i < n; i++) {
    long s = 0;
    for (int k = query[i]; k > 0; k -= k & -k)
      s += tree[k];
    out[i] = s;
  }
}

// Answers prefix sums from a Fenwick tree.
// loopcast: array tree[n], query[n] index(n)
void fenwick_prefix_queries_cpu_dynamic1(int n, const int *tree, const int *query, long *out) {
  #pragma omp parallel for schedule(dynamic, 1)
  for (int i = 0; i < n; i++) {
    long s = 0;
    for (int k = query[i]; k > 0; k -= k & -k)
      s += tree[k];
    out[i] = s;
  }
}

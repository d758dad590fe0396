// Multiplies the gaps to every other node.
void barycentric_weight_products_serial(int n, const double *x, double *w) {
  for (int i = 0; i < n; i++) {
    double p = 1;
    for (int j = 0; j < n; j++)
      if (j != i)
        p *= 1 + 1e-4 * (x[i] - x[j]);
    w[i] = 1 / p;
  }
}

// Multiplies the gaps to every other node.
void barycentric_weight_products_cpu(int n, const double *x, double *w) {
  #pragma omp parallel for
  for (int i = 0; i < n; i++) {
    double p = 1;
    for (int j = 0; j < n; j++)
      if (j != i)
        p *= 1 + 1e-4 * (x[i] - x[j]);
    w[i] = 1 / p;
  }
}

// Multiplies the gaps to every other node.
void barycentric_weight_products_cpu_simd(int n, const double *x, double *w) {
  #pragma omp parallel for
  for (int i = 0; i < n; i++) {
    double p = 1;
    #pragma omp simd reduction(*:p)
    for (int j = 0; j < n; j++)
      if (j != i)
        p *= 1 + 1e-4 * (x[i] - x[j]);
    w[i] = 1 / p;
  }
}

// Multiplies the gaps to every other node.
void barycentric_weight_products_cpu_dynamic64(int n, const double *x, double *w) {
  #pragma omp parallel for schedule(dynamic, 64)
  for (int i = 0; i < n; i++) {
    double p = 1;
    for (int j = 0; j < n; j++)
      if (j != i)
        p *= 1 + 1e-4 * (x[i] - x[j]);
    w[i] = 1 / p;
  }
}

// Multiplies the gaps to every other node.
void barycentric_weight_products_simd(int n, const double *x, double *w) {
  for (int i = 0; i < n; i++) {
    double p = 1;
    #pragma omp simd reduction(*:p)
    for (int j = 0; j < n; j++)
      if (j != i)
        p *= 1 + 1e-4 * (x[i] - x[j]);
    w[i] = 1 / p;
  }
}

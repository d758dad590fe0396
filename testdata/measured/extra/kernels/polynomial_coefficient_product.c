// Multiplies two polynomials.
// loopcast: array a[n], b[n]
void polynomial_coefficient_product_serial(int n, const long *a, const long *b, long *c) {
  for (int k = 0; k < 2 * n - 1; k++) {
    long s = 0;
    for (int i = k < n ? 0 : k - n + 1; i <= (k < n ? k : n - 1); i++)
      s += a[i] * b[k - i];
    c[k] = s;
  }
}

// Multiplies two polynomials.
// loopcast: array a[n], b[n]
void polynomial_coefficient_product_cpu(int n, const long *a, const long *b, long *c) {
  #pragma omp parallel for
  for (int k = 0; k < 2 * n - 1; k++) {
    long s = 0;
    for (int i = k < n ? 0 : k - n + 1; i <= (k < n ? k : n - 1); i++)
      s += a[i] * b[k - i];
    c[k] = s;
  }
}

// Multiplies two polynomials.
// loopcast: array a[n], b[n]
void polynomial_coefficient_product_cpu_simd(int n, const long *a, const long *b, long *c) {
  #pragma omp parallel for
  for (int k = 0; k < 2 * n - 1; k++) {
    long s = 0;
    #pragma omp simd reduction(+:s)
    for (int i = k < n ? 0 : k - n + 1; i <= (k < n ? k : n - 1); i++)
      s += a[i] * b[k - i];
    c[k] = s;
  }
}

// Multiplies two polynomials.
// loopcast: array a[n], b[n]
void polynomial_coefficient_product_cpu_dynamic1(int n, const long *a, const long *b, long *c) {
  #pragma omp parallel for schedule(dynamic, 1)
  for (int k = 0; k < 2 * n - 1; k++) {
    long s = 0;
    for (int i = k < n ? 0 : k - n + 1; i <= (k < n ? k : n - 1); i++)
      s += a[i] * b[k - i];
    c[k] = s;
  }
}

// Multiplies two polynomials.
// loopcast: array a[n], b[n]
void polynomial_coefficient_product_cpu_guided(int n, const long *a, const long *b, long *c) {
  #pragma omp parallel for schedule(guided)
  for (int k = 0; k < 2 * n - 1; k++) {
    long s = 0;
    for (int i = k < n ? 0 : k - n + 1; i <= (k < n ? k : n - 1); i++)
      s += a[i] * b[k - i];
    c[k] = s;
  }
}

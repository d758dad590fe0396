// Sums the squared error of a factor model.
// loopcast: array user[8 * n] index(n), item[8 * n] index(n), p[24 * n], q[24 * n]
double factor_rating_error_serial(int n, const int *user, const int *item, const float *rating, const float *p,
                                  const float *q) {
  double e = 0;
  for (int k = 0; k < 8 * n; k++) {
    float s = -rating[k];
    for (int f = 0; f < 24; f++)
      s += p[24 * user[k] + f] * q[24 * item[k] + f];
    e += s * s;
  }
  return e;
}

// Sums the squared error of a factor model.
// loopcast: array user[8 * n] index(n), item[8 * n] index(n), p[24 * n], q[24 * n]
double factor_rating_error_cpu(int n, const int *user, const int *item, const float *rating, const float *p,
                                  const float *q) {
  double e = 0;
  #pragma omp parallel for reduction(+:e)
  for (int k = 0; k < 8 * n; k++) {
    float s = -rating[k];
    for (int f = 0; f < 24; f++)
      s += p[24 * user[k] + f] * q[24 * item[k] + f];
    e += s * s;
  }
  return e;
}

// Sums the squared error of a factor model.
// loopcast: array user[8 * n] index(n), item[8 * n] index(n), p[24 * n], q[24 * n]
double factor_rating_error_cpu_simd(int n, const int *user, const int *item, const float *rating, const float *p,
                                  const float *q) {
  double e = 0;
  #pragma omp parallel for reduction(+:e)
  for (int k = 0; k < 8 * n; k++) {
    float s = -rating[k];
    #pragma omp simd reduction(+:s)
    for (int f = 0; f < 24; f++)
      s += p[24 * user[k] + f] * q[24 * item[k] + f];
    e += s * s;
  }
  return e;
}

// Sums the squared error of a factor model.
// loopcast: array user[8 * n] index(n), item[8 * n] index(n), p[24 * n], q[24 * n]
double factor_rating_error_cpu_dynamic64(int n, const int *user, const int *item, const float *rating, const float *p,
                                  const float *q) {
  double e = 0;
  #pragma omp parallel for schedule(dynamic, 64) reduction(+:e)
  for (int k = 0; k < 8 * n; k++) {
    float s = -rating[k];
    for (int f = 0; f < 24; f++)
      s += p[24 * user[k] + f] * q[24 * item[k] + f];
    e += s * s;
  }
  return e;
}

// Dot products of factor rows at the observed entries of a sparse matrix, and their squared error.
static inline float dot(const float *a, const float *b, int len) {
  float s = 0.0f;
  for (int i = 0; i < len; i++)
    s += a[i] * b[i];
  return s;
}

// loopcast: sizes obs=1463 items=141 rank=44
// loopcast: sizes obs=2371 items=212599 rank=228
// loopcast: sizes obs=27821 items=272308 rank=29
// loopcast: sizes obs=960381 items=95 rank=15
// loopcast: array who[obs] index(items)
// loopcast: array what[obs] index(items)
// loopcast: array p[items*rank], q[items*rank], seen[obs], err[obs]
double sampled_factor_dots_serial(int obs, int items, int rank, const int *who, const int *what, const float *p, const float *q, const float *seen, float *err) {
  double loss = 0.0;
  for (int k = 0; k < obs; k++) {
    err[k] = seen[k] - dot(p + who[k] * rank, q + what[k] * rank, rank);
    loss += err[k] * err[k];
  }
  return loss;
}

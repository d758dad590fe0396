// Folds letters to one case.
// loopcast: array in[n] range(32, 126)
void ascii_case_fold_serial(long n, const char *in, char *out) {
  for (long i = 0; i < n; i++)
    out[i] = in[i] >= 'A' && in[i] <= 'Z' ? in[i] + 32 : in[i];
}

// Folds letters to one case.
// loopcast: array in[n] range(32, 126)
void ascii_case_fold_cpu(long n, const char *in, char *out) {
  #pragma omp parallel for
  for (long i = 0; i < n; i++)
    out[i] = in[i] >= 'A' && in[i] <= 'Z' ? in[i] + 32 : in[i];
}

// Folds letters to one case.
// loopcast: array in[n] range(32, 126)
void ascii_case_fold_cpu_simd(long n, const char *in, char *out) {
  #pragma omp parallel for simd
  for (long i = 0; i < n; i++)
    out[i] = in[i] >= 'A' && in[i] <= 'Z' ? in[i] + 32 : in[i];
}

// Folds letters to one case.
// loopcast: array in[n] range(32, 126)
void ascii_case_fold_cpu_dynamic1(long n, const char *in, char *out) {
  #pragma omp parallel for schedule(dynamic, 1)
  for (long i = 0; i < n; i++)
    out[i] = in[i] >= 'A' && in[i] <= 'Z' ? in[i] + 32 : in[i];
}

// Folds letters to one case.
// loopcast: array in[n] range(32, 126)
void ascii_case_fold_cpu_guided(long n, const char *in, char *out) {
  #pragma omp parallel for schedule(guided)
  for (long i = 0; i < n; i++)
    out[i] = in[i] >= 'A' && in[i] <= 'Z' ? in[i] + 32 : in[i];
}

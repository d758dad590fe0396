// Makes points of a Halton sequence.
// loopcast: array base[6] range(2, 13)
void radical_inverse_points_serial(int n, const int *base, double *p) {
  for (int i = 0; i < n; i++)
    for (int d = 0; d < 6; d++) {
      double f = 1, x = 0;
      for (int k = i + 1; k > 0; k /= base[d]) {
        f /= base[d];
        x += f * (k % base[d]);
      }
      p[6 * i + d] = x;
    }
}

// Makes points of a Halton sequence.
// loopcast: array base[6] range(2, 13)
void radical_inverse_points_cpu(int n, const int *base, double *p) {
  #pragma omp parallel for
  for (int i = 0; i < n; i++)
    for (int d = 0; d < 6; d++) {
      double f = 1, x = 0;
      for (int k = i + 1; k > 0; k /= base[d]) {
        f /= base[d];
        x += f * (k % base[d]);
      }
      p[6 * i + d] = x;
    }
}

// Makes points of a Halton sequence.
// loopcast: array base[6] range(2, 13)
void radical_inverse_points_cpu_collapse(int n, const int *base, double *p) {
  #pragma omp parallel for collapse(2)
  for (int i = 0; i < n; i++)
    for (int d = 0; d < 6; d++) {
      double f = 1, x = 0;
      for (int k = i + 1; k > 0; k /= base[d]) {
        f /= base[d];
        x += f * (k % base[d]);
      }
      p[6 * i + d] = x;
    }
}

// Makes points of a Halton sequence.
// loopcast: array base[6] range(2, 13)
void radical_inverse_points_cpu_interchange(int n, const int *base, double *p) {
  #pragma omp parallel for
  for (int d = 0; d < 6; d++)
    for (int i = 0; i < n; i++) {
      double f = 1, x = 0;
      for (int k = i + 1; k > 0; k /= base[d]) {
        f /= base[d];
        x += f * (k % base[d]);
      }
      p[6 * i + d] = x;
    }
}

// Makes points of a Halton sequence.
// loopcast: array base[6] range(2, 13)
void radical_inverse_points_cpu_dynamic64(int n, const int *base, double *p) {
  #pragma omp parallel for schedule(dynamic, 64)
  for (int i = 0; i < n; i++)
    for (int d = 0; d < 6; d++) {
      double f = 1, x = 0;
      for (int k = i + 1; k > 0; k /= base[d]) {
        f /= base[d];
        x += f * (k % base[d]);
      }
      p[6 * i + d] = x;
    }
}

// Makes points of a Halton sequence.
// loopcast: array base[6] range(2, 13)
void radical_inverse_points_cpu_inner(int n, const int *base, double *p) {
  for (int i = 0; i < n; i++)
    #pragma omp parallel for
    for (int d = 0; d < 6; d++) {
      double f = 1, x = 0;
      for (int k = i + 1; k > 0; k /= base[d]) {
        f /= base[d];
        x += f * (k % base[d]);
      }
      p[6 * i + d] = x;
    }
}

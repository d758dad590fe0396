// Evaluates cubic curves.
void casteljau_curve_points_serial(int n, int m, const double *control, double *out) {
  for (int c = 0; c < n; c++)
    for (int s = 0; s < m; s++) {
      double p[4], t = (double)s / m;
      for (int k = 0; k < 4; k++)
        p[k] = control[4 * c + k];
      for (int r = 3; r > 0; r--)
        for (int k = 0; k < r; k++)
          p[k] += t * (p[k + 1] - p[k]);
      out[c * m + s] = p[0];
    }
}

// Evaluates cubic curves.
void casteljau_curve_points_cpu(int n, int m, const double *control, double *out) {
  #pragma omp parallel for
  for (int c = 0; c < n; c++)
    for (int s = 0; s < m; s++) {
      double p[4], t = (double)s / m;
      for (int k = 0; k < 4; k++)
        p[k] = control[4 * c + k];
      for (int r = 3; r > 0; r--)
        for (int k = 0; k < r; k++)
          p[k] += t * (p[k + 1] - p[k]);
      out[c * m + s] = p[0];
    }
}

// Evaluates cubic curves.
void casteljau_curve_points_cpu_collapse(int n, int m, const double *control, double *out) {
  #pragma omp parallel for collapse(2)
  for (int c = 0; c < n; c++)
    for (int s = 0; s < m; s++) {
      double p[4], t = (double)s / m;
      for (int k = 0; k < 4; k++)
        p[k] = control[4 * c + k];
      for (int r = 3; r > 0; r--)
        for (int k = 0; k < r; k++)
          p[k] += t * (p[k + 1] - p[k]);
      out[c * m + s] = p[0];
    }
}

// Evaluates cubic curves.
void casteljau_curve_points_cpu_interchange(int n, int m, const double *control, double *out) {
  #pragma omp parallel for
  for (int s = 0; s < m; s++)
    for (int c = 0; c < n; c++) {
      double p[4], t = (double)s / m;
      for (int k = 0; k < 4; k++)
        p[k] = control[4 * c + k];
      for (int r = 3; r > 0; r--)
        for (int k = 0; k < r; k++)
          p[k] += t * (p[k + 1] - p[k]);
      out[c * m + s] = p[0];
    }
}

// Evaluates cubic curves.
void casteljau_curve_points_cpu_simd(int n, int m, const double *control, double *out) {
  #pragma omp parallel for
  for (int c = 0; c < n; c++)
    for (int s = 0; s < m; s++) {
      double p[4], t = (double)s / m;
      #pragma omp simd
      for (int k = 0; k < 4; k++)
        p[k] = control[4 * c + k];
      for (int r = 3; r > 0; r--)
        for (int k = 0; k < r; k++)
          p[k] += t * (p[k + 1] - p[k]);
      out[c * m + s] = p[0];
    }
}

// Evaluates cubic curves.
void casteljau_curve_points_cpu_dynamic1(int n, int m, const double *control, double *out) {
  #pragma omp parallel for schedule(dynamic, 1)
  for (int c = 0; c < n; c++)
    for (int s = 0; s < m; s++) {
      double p[4], t = (double)s / m;
      for (int k = 0; k < 4; k++)
        p[k] = control[4 * c + k];
      for (int r = 3; r > 0; r--)
        for (int k = 0; k < r; k++)
          p[k] += t * (p[k + 1] - p[k]);
      out[c * m + s] = p[0];
    }
}

// Evaluates cubic curves.
void casteljau_curve_points_interchange(int n, int m, const double *control, double *out) {
  for (int s = 0; s < m; s++)
    for (int c = 0; c < n; c++) {
      double p[4], t = (double)s / m;
      for (int k = 0; k < 4; k++)
        p[k] = control[4 * c + k];
      for (int r = 3; r > 0; r--)
        for (int k = 0; k < r; k++)
          p[k] += t * (p[k + 1] - p[k]);
      out[c * m + s] = p[0];
    }
}

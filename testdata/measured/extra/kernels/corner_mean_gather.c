// Averages each cell's eight corners.
// loopcast: array corner[8 * n] index(n), node[3 * n]
void corner_mean_gather_serial(int n, const int *corner, const double *node, double *centre) {
  for (int e = 0; e < n; e++)
    for (int c = 0; c < 3; c++) {
      double s = 0;
      for (int k = 0; k < 8; k++)
        s += node[3 * corner[8 * e + k] + c];
      centre[3 * e + c] = s / 8;
    }
}

// Averages each cell's eight corners.
// loopcast: array corner[8 * n] index(n), node[3 * n]
void corner_mean_gather_cpu(int n, const int *corner, const double *node, double *centre) {
  #pragma omp parallel for
  for (int e = 0; e < n; e++)
    for (int c = 0; c < 3; c++) {
      double s = 0;
      for (int k = 0; k < 8; k++)
        s += node[3 * corner[8 * e + k] + c];
      centre[3 * e + c] = s / 8;
    }
}

// Averages each cell's eight corners.
// loopcast: array corner[8 * n] index(n), node[3 * n]
void corner_mean_gather_cpu_collapse(int n, const int *corner, const double *node, double *centre) {
  #pragma omp parallel for collapse(2)
  for (int e = 0; e < n; e++)
    for (int c = 0; c < 3; c++) {
      double s = 0;
      for (int k = 0; k < 8; k++)
        s += node[3 * corner[8 * e + k] + c];
      centre[3 * e + c] = s / 8;
    }
}

// Averages each cell's eight corners.
// loopcast: array corner[8 * n] index(n), node[3 * n]
void corner_mean_gather_cpu_interchange(int n, const int *corner, const double *node, double *centre) {
  #pragma omp parallel for
  for (int c = 0; c < 3; c++)
    for (int e = 0; e < n; e++) {
      double s = 0;
      for (int k = 0; k < 8; k++)
        s += node[3 * corner[8 * e + k] + c];
      centre[3 * e + c] = s / 8;
    }
}

// Averages each cell's eight corners.
// loopcast: array corner[8 * n] index(n), node[3 * n]
void corner_mean_gather_cpu_simd(int n, const int *corner, const double *node, double *centre) {
  #pragma omp parallel for
  for (int e = 0; e < n; e++)
    for (int c = 0; c < 3; c++) {
      double s = 0;
      #pragma omp simd reduction(+:s)
      for (int k = 0; k < 8; k++)
        s += node[3 * corner[8 * e + k] + c];
      centre[3 * e + c] = s / 8;
    }
}

// Averages each cell's eight corners.
// loopcast: array corner[8 * n] index(n), node[3 * n]
void corner_mean_gather_cpu_dynamic8(int n, const int *corner, const double *node, double *centre) {
  #pragma omp parallel for schedule(dynamic, 8)
  for (int e = 0; e < n; e++)
    for (int c = 0; c < 3; c++) {
      double s = 0;
      for (int k = 0; k < 8; k++)
        s += node[3 * corner[8 * e + k] + c];
      centre[3 * e + c] = s / 8;
    }
}

// Averages each cell's eight corners.
// loopcast: array corner[8 * n] index(n), node[3 * n]
void corner_mean_gather_cpu_guided(int n, const int *corner, const double *node, double *centre) {
  #pragma omp parallel for schedule(guided)
  for (int e = 0; e < n; e++)
    for (int c = 0; c < 3; c++) {
      double s = 0;
      for (int k = 0; k < 8; k++)
        s += node[3 * corner[8 * e + k] + c];
      centre[3 * e + c] = s / 8;
    }
}

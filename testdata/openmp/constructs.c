// Model-written pairs for scripts/time-constructs.py: each function does the work of a plainer one, with one construct more.
#include <omp.h>
#include <stdlib.h>
// loopcast: set n=1000000 steps=20000 m=64

static double work(double x) { return x / (1 + x * x) + x / (2 + x * x); }

double sum_plain(int n, const double *a) {
  double s = 0;
  for (int i = 0; i < n; i++) s += work(a[i]);
  return s;
}

double sum_atomic(int n, const double *a) {
  double s = 0;
  #pragma omp parallel for
  for (int i = 0; i < n; i++) {
    #pragma omp atomic
    s += work(a[i]);
  }
  return s;
}

double sum_critical(int n, const double *a) {
  double s = 0;
  #pragma omp parallel for
  for (int i = 0; i < n; i++) {
    double w = work(a[i]);
    #pragma omp critical
    s += w;
  }
  return s;
}

double sum_ordered(int n, const double *a) {
  double s = 0;
  #pragma omp parallel for ordered schedule(static, 1)
  for (int i = 0; i < n; i++) {
    double w = work(a[i]);
    #pragma omp ordered
    s += w;
  }
  return s;
}

double sum_ordered_whole(int n, const double *a) {
  double s = 0;
  #pragma omp parallel for ordered
  for (int i = 0; i < n; i++) {
    double w = work(a[i]);
    #pragma omp ordered
    s += w;
  }
  return s;
}

void sum_packed(int n, const double *a, double *b) {
  #pragma omp parallel
  {
    int me = omp_get_thread_num();
    #pragma omp for
    for (int i = 0; i < n; i++) b[me] += work(a[i]);
  }
}

void add_plain(int n, const double *a, double *b) {
  for (int i = 0; i < n; i++) b[i] += a[i];
}

void add_atomic(int n, const double *a, double *b) {
  #pragma omp parallel for
  for (int i = 0; i < n; i++) {
    #pragma omp atomic
    b[i] += a[i];
  }
}

void add_critical(int n, const double *a, double *b) {
  #pragma omp parallel for
  for (int i = 0; i < n; i++) {
    #pragma omp critical
    b[i] += a[i];
  }
}

void draw_plain(int n, double *b) {
  for (int i = 0; i < n; i++) b[i] = drand48();
}

void draw_threads(int n, double *b) {
  #pragma omp parallel for
  for (int i = 0; i < n; i++) b[i] = drand48();
}

void step_plain(int steps, int m, const double *a, double *b) {
  for (int t = 0; t < steps; t++)
    for (int i = 0; i < m; i++) b[i] += work(a[i]);
}

void step_forked(int steps, int m, const double *a, double *b) {
  for (int t = 0; t < steps; t++) {
    #pragma omp parallel for
    for (int i = 0; i < m; i++) b[i] += work(a[i]);
  }
}

void step_declined(int steps, int m, const double *a, double *b) {
  for (int t = 0; t < steps; t++) {
    #pragma omp parallel for if(m > 1000)
    for (int i = 0; i < m; i++) b[i] += work(a[i]);
  }
}

void step_barrier(int steps, int m, const double *a, double *b) {
  #pragma omp parallel
  for (int t = 0; t < steps; t++) {
    #pragma omp for
    for (int i = 0; i < m; i++) b[i] += work(a[i]);
  }
}

void step_nowait(int steps, int m, const double *a, double *b) {
  #pragma omp parallel
  for (int t = 0; t < steps; t++) {
    #pragma omp for schedule(static) nowait
    for (int i = 0; i < m; i++) b[i] += work(a[i]);
  }
}

void step_single(int steps, int m, const double *a, double *b) {
  #pragma omp parallel
  for (int t = 0; t < steps; t++) {
    #pragma omp single
    for (int i = 0; i < m; i++) b[i] += work(a[i]);
  }
}

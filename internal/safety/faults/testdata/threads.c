// Model-written. A "want" comment stands above the directive that is at fault.
#include <omp.h>
#include <stdio.h>
void helper(void);

int guarded_count(int n, const float *v) {
  int count = 0, found = -1, bad = 0;
  // want race: shared variable count -> parallel for reduction(+:count)
  #pragma omp parallel for
  for (int k = 0; k < n; k++) {
    if (v[k] > 0) count++;
    if (v[k] == 7) found = k;
    if (!bad && v[k] < -1) bad = 1;
  }
  return count + found + bad;
}

float largest(int n, const float *v) {
  float most = 0;
  // want race: shared variable most -> parallel for reduction(max:most)
  #pragma omp parallel for shared(most)
  for (int k = 0; k < n; k++)
    if (v[k] > most) most = v[k];
  #pragma omp parallel for
  for (int k = 0; k < n; k++)
    if (v[k] > most) {
      #pragma omp critical
      if (v[k] > most) most = v[k];
    }
  return most;
}

void decided_by_data(int n, const int *colour, const int *slot, double *a, int *bins) {
  #pragma omp parallel for
  for (int i = 1; i < n - 1; i++)
    if (colour[i] == 0) a[i] = a[i - 1] + a[i + 1];
  #pragma omp parallel for
  for (int i = 0; i < n; i++) bins[slot[i]]++;
  // want race: update the same element as bins[0]
  #pragma omp parallel for
  for (int i = 0; i < n; i++)
    if (a[i] > 0) bins[0]++;
}

void chunks(int n, unsigned char *bits, int chunk) {
  #pragma omp parallel for schedule(static, 64)
  for (int k = 0; k < n; k++) bits[k / 8] |= 1 << k % 8;
  // want race: update the same element
  #pragma omp parallel for schedule(static, 500)
  for (int k = 0; k < n; k++) bits[k / 8] |= 1 << k % 8;
  // want race: update the same element
  #pragma omp parallel for schedule(static, 64)
  for (int k = 3; k < n; k++) bits[k / 8] |= 1 << k % 8;
  // want race: update the same element
  #pragma omp parallel for schedule(guided, 64)
  for (int k = 0; k < n; k++) bits[k / 8] |= 1 << k % 8;
  #pragma omp parallel for schedule(dynamic, chunk)
  for (int k = 0; k < n; k++) bits[k / 8] |= 1 << k % 8;
}

void lanes(int n, float *b) {
  #pragma omp simd safelen(4)
  for (int i = 4; i < n; i++) b[i] = b[i - 4] + 1;
  // want race: b[i-2], read on line
  #pragma omp simd safelen(4)
  for (int i = 2; i < n; i++) b[i] = b[i - 2] + 1;
}

double inner_reduction(int n, double a[][100]) {
  double s = 0;
  // want race: the threads share s
  #pragma omp parallel for
  for (int i = 0; i < n; i++) {
    #pragma omp simd reduction(+:s)
    for (int j = 0; j < 100; j++) s += a[i][j];
  }
  #pragma omp parallel for reduction(+:s)
  for (int i = 0; i < n; i++) {
    #pragma omp simd reduction(+:s)
    for (int j = 0; j < 100; j++) s += a[i][j];
  }
  return s;
}

double unset_total(int n, const double *a, double *b) {
  double s = 0, t;
  // want clause: private(s) leaves -> parallel for reduction(+:s)
  #pragma omp parallel for private(s)
  for (int i = 0; i < n; i++) s += a[i];
  #pragma omp parallel private(t)
  {
    t = 0;
    #pragma omp for
    for (int i = 0; i < n; i++) b[i] = t;
  }
  return s;
}

void in_order(int n, double *a, double *b) {
  double run = 0;
  // want race: run is written in the ordered block
  #pragma omp parallel for ordered
  for (int i = 0; i < n; i++) {
    #pragma omp ordered
    run += a[i];
    b[i] = run;
  }
  // want race: a[i-1], read on line
  #pragma omp parallel for ordered
  for (int i = 1; i < n; i++) {
    double last = a[i - 1];
    #pragma omp ordered
    a[i] += last;
  }
  #pragma omp parallel for ordered
  for (int i = 1; i < n; i++) {
    #pragma omp ordered
    a[i] += a[i - 1];
    b[i] = a[i - 1];
  }
}

void without_barriers(int n, double *a, double *b, double *c) {
  #pragma omp parallel
  {
    // want race: a[i] is written on line -> for schedule(static)
    #pragma omp for schedule(static) nowait
    for (int i = 0; i < n; i++) a[i] = i;
    #pragma omp for schedule(static)
    for (int i = 0; i < n; i++) b[i] = a[n - 1 - i];
    #pragma omp for nowait
    for (int i = 0; i < n; i++) a[i] = 1;
    #pragma omp for nowait
    for (int i = 0; i < n; i++) c[i] = b[i];
    #pragma omp barrier
    #pragma omp single
    c[0] = a[0];
  }
}

void next_step(int n, int steps, double *a, double *b) {
  #pragma omp parallel
  for (int t = 0; t < steps; t++) {
    #pragma omp for
    for (int i = 1; i < n; i++) b[i] = a[i - 1];
    // want race: a[i] is written on line -> for
    // want race: b[i] is read on line -> for
    #pragma omp for nowait
    for (int i = 0; i < n; i++) a[i] = b[i];
  }
}

double early_total(int n, const double *a, double *b) {
  double s = 0;
  #pragma omp parallel
  {
    // want race: s is written on line -> for reduction(+:s)
    #pragma omp for reduction(+:s) nowait
    for (int i = 0; i < n; i++) s += a[i];
    #pragma omp for
    for (int i = 0; i < n; i++) b[i] = a[i] / s;
  }
  return s;
}

int by_hand(int n, const int *a, int *part) {
  int total = 0, threads, i;
  #pragma omp parallel
  {
    int me = omp_get_thread_num(), own = 0;
    threads = omp_get_num_threads();
    #pragma omp for nowait
    for (int k = 0; k < n; k++) own += a[k];
    part[me] += own;
    #pragma omp atomic
    total += own;
  }
  // want race: all write the shared i -> parallel private(i)
  // want race: all write the shared total
  #pragma omp parallel
  for (i = omp_get_thread_num(); i < n; i += 4) total++;
  return total + threads;
}

void tickets(int *next, int *work) {
  #pragma omp parallel
  {
    int mine;
    #pragma omp critical
    mine = (*next)++;
    work[mine] += 1;
  }
  #pragma omp parallel
  {
    helper();
    *next += 1;
  }
}

int no_loop(void) {
  int shared = 0, own;
  // want race: shared is written on line
  #pragma omp parallel private(own)
  {
    #pragma omp master
    shared = 10;
    own = shared;
    printf("%d\n", own);
  }
  return shared;
}

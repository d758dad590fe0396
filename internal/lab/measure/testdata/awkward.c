// Loops whose patches are easy to get wrong.
#include <math.h>
#define EACH(i, n) for (int i = 0; i < (n); i++)

double grid[40][40], total;
struct body { float x, v; int hits; };

static double soften(double x) { return x / (1 + fabs(x)); }

double last_value(int n, double *a, const double *b) {
  double t = -1;
  int i;
  for (i = 0; i < n; i++) { t = b[i] * 2; a[i] = t; }
  return t + i;
}

double never_runs(int n, int m, double *a) {
  double t = -1;
  int i = 7;
  for (i = n; i < m; i++) { t = a[i] * 2; a[i] = t; }
  return t + i;
}

void scratch(int n, int m, double *a, const double *b) {
  double row[4];
  int i, j;
  for (i = 0; i < n; i++) {
    for (j = 0; j < 4; j++) row[j] = b[i + j];
    for (j = 0; j < m; j++) a[i * m + j] = row[j % 4];
  }
}

void globals(int n) {
  for (int j = 0; j < n; j++)
    for (int i = 0; i < n; i++) total += grid[i][j] = soften(grid[i][j]);
}

void one_line(int n, double *a) { if (n > 2) for (int i = 1; i < n; i += 2) a[i] = a[i - 1]; else a[0] = 0; }

void through_macro(int n, int m, float *a) {
  EACH(i, n) EACH(j, m) a[i * m + j] += i - j;
}

int extremes(int n, struct body *bodies) {
  float high = -1;
  int odd = 0;
  for (int i = n - 1; i >= 0; --i) {
    if (bodies[i].x > high) high = bodies[i].x;
    odd ^= bodies[i].hits & 1;
    bodies[i].x += bodies[i].v;
  }
  return (int)(high * 1000) + odd;
}

void histogram(int n, const unsigned char *pixels, int *counts) {
  for (int i = 0; i < n; i++) counts[pixels[i] % 4]++;
}

void triangle(int n, double a[n][n]) {
  for (int i = 0; i < n; i++)
    for (int j = 0; j < i; j++) a[i][j] = a[j][i];
}

void wavefront(int n, int m, double a[n][m]) {
  for (int j = 1; j < m; j++)
    for (int i = 1; i < n; i++) a[i][j] = 0.5 * (a[i - 1][j] + a[i][j]);
}

void swapping(int n, int steps, double *a, double *b) {
  for (int t = 0; t < steps; t++) {
    for (int i = 1; i < n - 1; i++) b[i] = (a[i - 1] + a[i + 1]) / 2;
    double *old = a;
    a = b, b = old;
  }
}

void host_between(int n, int steps, double *a) {
  for (int t = 0; t < steps; t++) {
    a[0] = a[n - 1];
    for (int i = 0; i < n; i++) a[i] = sqrt(a[i] + t);
  }
}

double neighbours(int n, double *a, double *b) {
  double sum = 0;
  for (int i = 0; i < n; i++) sum += exp(a[i]);
  double mean = sum / n;
  for (int i = 0; i < n; i++) b[i] = sin(a[i] - mean);
  return sum;
}

void already_threaded(int n, int m, double *a) {
  for (int i = 0; i < n; i++) {
#pragma omp parallel for schedule(dynamic)
    for (int j = 0; j < m; j++) a[i * m + j] *= 3;
  }
}

double fixed_count(double *a) {
  double t = -1;
  int i;
  for (i = 0; i < 20; i++) { t = a[i] * 2; a[i] = t; }
  return t + i;
}

int running_index(int n, double *a, const double *b) {
  int k = 1;
  for (int i = 0; i < n; i++) { a[k] = *b++; k += 2; }
  return k;
}

// Nests that have directives already, with indices and totals from outside, and a bias that may be null.
#include <stdio.h>

// loopcast: set B=4 T=64 C=768 OC=3072
void layer(float *out, const float *in, const float *w, const float *bias, int B, int T, int C, int OC) {
  #pragma omp parallel for collapse(2)
  for (int b = 0; b < B; b++)
    for (int t = 0; t < T; t++) {
      int row = b * T + t;
      for (int o = 0; o < OC; o++) {
        float s = bias != NULL ? bias[o] : 0;
        for (int i = 0; i < C; i++) s += in[row * C + i] * w[o * C + i];
        out[row * OC + o] = s;
      }
    }
}

// loopcast: set n=600 m=600 p=600
void product(int n, int m, int p, float *c, const float *a, const float *b) {
  int i, j, k;
  float sum;
  #pragma omp parallel for private(j, k, sum) schedule(dynamic)
  for (i = 0; i < n; ++i)
    for (j = 0; j < m; ++j) {
      sum = 0;
      for (k = 0; k < p; ++k) sum += a[i + k * n] * b[k + j * p];
      c[i * m + j] += sum;
    }
}

enum { most = 200000 };
static float x[most], y[most], z[most];

int main(void) {
  for (int i = 0; i < most; i++) x[i] = i * 7 % 23 * 0.3f, y[i] = i * 5 % 19 * 0.7f;
  static const int sizes[][3] = {{0, 3, 3}, {3, 0, 3}, {3, 3, 0}, {1, 1, 1}, {33, 3, 5}, {67, 41, 35}, {64, 4, 2049}};
  for (int run = 0; run < 7; run++) {
    const int *size = sizes[run];
    layer(z, x, y, run & 1 ? x + 9 : NULL, 1, size[0], size[2], size[1]);
    product(size[0], size[1], size[2], z, x, y);
    double total = 0;
    for (int i = 0; i < 3000; i++) total += z[i] * (i % 7 + 1.0);
    printf("%a\n", total);
  }
  return 0;
}

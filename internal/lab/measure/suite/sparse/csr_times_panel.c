// Sparse CSR matrix times a dense panel of right-hand sides.
// loopcast: sizes n=557 deg=3 rhs=5
// loopcast: sizes n=155 deg=17 rhs=119
// loopcast: sizes n=9448 deg=7 rhs=13
// loopcast: sizes n=11727 deg=7 rhs=251
// loopcast: array start[n+1] offsets(n*deg)
// loopcast: array idx[n*deg] index(n)
// loopcast: array val[n*deg], b[n*rhs], c[n*rhs]
void csr_times_panel_serial(int n, int deg, int rhs, const int *start, const int *idx, const float *val, const float *b, float *c) {
  for (int i = 0; i < n; i++)
    for (int j = 0; j < rhs; j++) {
      float acc = 0;
      for (int p = start[i]; p < start[i + 1]; p++)
        acc += val[p] * b[idx[p] * rhs + j];
      c[i * rhs + j] = acc;
    }
}

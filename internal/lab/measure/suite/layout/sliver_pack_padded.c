// Packs a row-major matrix into zero-padded slivers of six rows, as a GEMM kernel wants them.
enum { MR = 6 };

// loopcast: sizes m=208 k=601 slivers=35
// loopcast: sizes m=1545 k=2167 slivers=258
// loopcast: sizes m=3050 k=3432 slivers=509
// loopcast: sizes m=32619 k=934 slivers=5437
void sliver_pack_padded_serial(int m, int k, int slivers, const double *restrict a, double *restrict packed) {
  for (int s = 0; s < slivers; s++) {
    double *w = packed + s * MR * k;
    for (int p = 0; p < k; p++)
      for (int r = 0; r < MR; r++)
        *w++ = s * MR + r < m ? a[(s * MR + r) * k + p] : 0.0;
  }
}

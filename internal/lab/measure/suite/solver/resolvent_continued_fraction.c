// Complex resolvent of many tridiagonal chains at many energies by a downward recurrence.

// loopcast: sizes nc=1 ne=8 len=351 eta=0.05
// loopcast: sizes nc=2 ne=104 len=36 eta=0.05
// loopcast: sizes nc=101 ne=153 len=9 eta=0.05
// loopcast: sizes nc=19 ne=4475 len=15 eta=0.05
void resolvent_continued_fraction_serial(int nc, int ne, int len, double eta, const double *restrict diag, const double *restrict off, const double *restrict energy, double *restrict gr, double *restrict gi) {
  for (int c = 0; c < nc; c++)
    for (int e = 0; e < ne; e++) {
      double re = 0, im = 0;
      for (int k = len - 1; k >= 0; k--) {
        double b2 = off[c * len + k] * off[c * len + k];
        double dr = energy[e] - diag[c * len + k] - b2 * re, di = eta - b2 * im, inv = 1.0 / (dr * dr + di * di);
        re = dr * inv;
        im = -di * inv;
      }
      gr[c * ne + e] = re;
      gi[c * ne + e] = im;
    }
}

// Iterative bond-length constraints for three-atom molecules.
#include <math.h>


// loopcast: sizes n=953 cap=2
// loopcast: sizes n=631 cap=5
// loopcast: sizes n=503 cap=32
// loopcast: sizes n=8831 cap=31
void rigid_bond_shake_serial(int n, int cap, const double x[n][9], double y[n][9]) {
  for (int i = 0; i < n; i++) {
    double p[9], worst = 1;
    for (int c = 0; c < 9; c++) p[c] = 0.2*x[i][c]+(c%4 == 0 ? 0.7 : 0);
    int it = 0;
    while (worst > 1e-10 && it++ < cap) {
      worst = 0;
      for (int a = 0; a < 3; a++) {
        int b = (a+1)%3;
        double d[3], r2 = 0;
        for (int c = 0; c < 3; c++) {
          d[c] = p[3*a+c]-p[3*b+c];
          r2 += d[c]*d[c];
        }
        double g = 0.5*(1-(a == 1 ? 1.4 : 0.96)/sqrt(r2));
        for (int c = 0; c < 3; c++) {
          p[3*a+c] -= g*d[c];
          p[3*b+c] += g*d[c];
        }
        worst = fmax(worst,fabs(g));
      }
    }
    for (int c = 0; c < 9; c++) y[i][c] = p[c];
  }
}

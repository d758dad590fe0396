// Galerkin projection R = P^T (A P) as two chained products.
// loopcast: sizes n=159 r=5
// loopcast: sizes n=32 r=64
// loopcast: sizes n=53 r=244
// loopcast: sizes n=15 r=758
void congruence_two_products_serial(int n, int r, double A[n][n], double P[n][r], double AP[n][r], double R[r][r]) {
  {
    for (int i = 0; i < n; i++)
      for (int j = 0; j < r; j++) {
        AP[i][j] = 0.0;
        for (int k = 0; k < n; k++) AP[i][j] += A[i][k] * P[k][j];
      }
    for (int i = 0; i < r; i++)
      for (int j = 0; j < r; j++) {
        double s = 0.0;
        for (int k = 0; k < n; k++) s += P[k][i] * AP[k][j];
        R[i][j] = s;
      }
  }
}

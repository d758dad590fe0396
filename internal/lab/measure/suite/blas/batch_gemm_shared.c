// Batched products of small square matrices, the right operand picked from a shared pool.
// loopcast: sizes count=26 d=17 pool=1513
// loopcast: sizes count=2419 d=5 pool=101
// loopcast: sizes count=427 d=23 pool=7
// loopcast: sizes count=4798 d=18 pool=4
// loopcast: array pick[count] index(pool)
void batch_gemm_shared_serial(int count, int d, int pool, double a[count][d][d], double b[pool][d][d], int pick[count], double c[count][d][d]) {
  for (int e = 0; e < count; e++)
    for (int i = 0; i < d; i++)
      for (int j = 0; j < d; j++) {
        double s = 0;
        for (int k = 0; k < d; k++) s += a[e][i][k] * b[pick[e]][k][j];
        c[e][i][j] = s;
      }
}

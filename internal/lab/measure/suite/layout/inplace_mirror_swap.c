// In-place transpose of a square integer matrix by swapping across the diagonal.
// loopcast: sizes n=261
// loopcast: sizes n=965
// loopcast: sizes n=1631
// loopcast: sizes n=3115
void inplace_mirror_swap_serial(int n, int mat[n][n]) {
  for (int i = 0; i < n - 1; ++i)
    for (int j = i + 1; j < n; ++j) {
      int keep = mat[i][j];
      mat[i][j] = mat[j][i];
      mat[j][i] = keep;
    }
}

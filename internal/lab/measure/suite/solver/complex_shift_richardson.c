// Richardson iteration for a dense complex shifted system on split arrays.

// loopcast: sizes n=175 iters=3 w=0.0014285714285714286
// loopcast: sizes n=337 iters=4 w=0.000741839762611276
// loopcast: sizes n=698 iters=9 w=0.00035816618911174784
// loopcast: sizes n=3346 iters=2 w=7.471607890017931e-05
void complex_shift_richardson_serial(int n, int iters, float w, const float *restrict ar, const float *restrict ai, const float *restrict br, const float *restrict bi, float *restrict rr, float *restrict ri, float *restrict xr, float *restrict xi) {
  for (int t = 0; t < iters; t++) {
    for (int i = 0; i < n; i++) {
      float re = br[i] - 4.0f * n * xr[i], im = bi[i] - 4.0f * n * xi[i];
      for (int j = 0; j < n; j++) {
        re -= ar[i * n + j] * xr[j] - ai[i * n + j] * xi[j];
        im -= ar[i * n + j] * xi[j] + ai[i * n + j] * xr[j];
      }
      rr[i] = re; ri[i] = im;
    }
    for (int i = 0; i < n; i++) {
      xr[i] += w * rr[i];
      xi[i] += w * ri[i];
    }
  }
}

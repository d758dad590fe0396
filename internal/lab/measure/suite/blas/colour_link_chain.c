// Applies a 3x3 complex matrix at each site to several complex vectors.

// loopcast: sizes n=4978 nv=4
// loopcast: sizes n=17394 nv=24
// loopcast: sizes n=41218 nv=64
void colour_link_chain_serial(int n, int nv, const float *restrict ur, const float *restrict ui, const float *restrict xr, const float *restrict xi, float *restrict yr, float *restrict yi) {
  for (int s = 0; s < n; s++)
    for (int v = 0; v < nv; v++)
      for (int r = 0; r < 3; r++) {
        int at = 3 * (s * nv + v);
        float re = 0, im = 0;
        for (int c = 0; c < 3; c++) {
          re += ur[9 * s + 3 * r + c] * xr[at + c] - ui[9 * s + 3 * r + c] * xi[at + c];
          im += ur[9 * s + 3 * r + c] * xi[at + c] + ui[9 * s + 3 * r + c] * xr[at + c];
        }
        yr[at + r] = re;
        yi[at + r] = im;
      }
}

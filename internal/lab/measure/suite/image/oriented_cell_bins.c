// Normalised nine-bin histograms of gradient orientation for square image cells.
#include <math.h>
// loopcast: sizes cy=2 cx=2 cell=15 pitch=32
// loopcast: sizes cy=3 cx=80 cell=4 pitch=322
// loopcast: sizes cy=40 cx=44 cell=5 pitch=222
// loopcast: sizes cy=50 cx=5 cell=26 pitch=132
void oriented_cell_bins_serial(int cy, int cx, int cell, int pitch, const float *im, float *desc) {
  for (int a = 0; a < cy; a++)
    for (int b = 0; b < cx; b++) {
      float bins[9] = {0};
      for (int y = a * cell + 1; y <= (a + 1) * cell; y++)
        for (int x = b * cell + 1; x <= (b + 1) * cell; x++) {
          float gx = im[y * pitch + x + 1] - im[y * pitch + x - 1];
          float gy = im[(y + 1) * pitch + x] - im[(y - 1) * pitch + x];
          float m = sqrtf(gx * gx + gy * gy), pos = (atan2f(gy, gx) + 3.1415927f) * 2.864789f;
          int lo = (int)pos;
          bins[lo % 9] += m * (1 - (pos - lo));
          bins[(lo + 1) % 9] += m * (pos - lo);
        }
      float e = 1e-6f;
      for (int k = 0; k < 9; k++) e += bins[k] * bins[k];
      for (int k = 0; k < 9; k++) desc[(a * cx + b) * 9 + k] = bins[k] / sqrtf(e);
    }
}

// Bilinear demosaicing of an RGGB sensor image into three planes.
#include <stdint.h>
// loopcast: sizes h=11 w=499
// loopcast: sizes h=13 w=1455
// loopcast: sizes h=608 w=545
// loopcast: sizes h=782 w=472
void bayer_mosaic_fill_serial(int h, int w, const uint16_t *raw, uint16_t *red, uint16_t *green, uint16_t *blue) {
  for (int y = 0; y < h; ++y)
    for (int x = 0; x < w; ++x) {
      const int s = w + 2, c = (y + 1) * s + x + 1, o = y * w + x;
      int horiz = (raw[c - 1] + raw[c + 1]) / 2, vert = (raw[c - s] + raw[c + s]) / 2;
      int diag = (raw[c - s - 1] + raw[c - s + 1] + raw[c + s - 1] + raw[c + s + 1]) / 4;
      switch (2 * (y & 1) + (x & 1)) {
      case 0:
        red[o] = raw[c], green[o] = (horiz + vert) / 2, blue[o] = diag;
        break;
      case 1:
        red[o] = horiz, green[o] = raw[c], blue[o] = vert;
        break;
      case 2:
        red[o] = vert, green[o] = raw[c], blue[o] = horiz;
        break;
      default:
        red[o] = diag, green[o] = (horiz + vert) / 2, blue[o] = raw[c];
      }
    }
}

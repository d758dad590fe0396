// Gathers square planes in Hilbert-curve order.

// loopcast: sizes bits=5 planes=3 side=32
// loopcast: sizes bits=5 planes=18 side=32
// loopcast: sizes bits=6 planes=78 side=64
// loopcast: sizes bits=7 planes=41 side=128
void hilbert_order_gather_serial(int bits, int planes, int side, const float *restrict a, float *restrict b) {
  for (int p = 0; p < planes; p++)
    for (int d = 0; d < side * side; d++) {
      int x = 0, y = 0;
      for (int l = 0; l < bits; l++) {
        int s = 1 << l, quad = (d >> 2 * l) & 3, ox = x;
        if (quad == 0) { x = y; y = ox; }
        else if (quad == 3) { x = 2 * s - 1 - y; y = s - 1 - ox; }
        else { x += quad == 2 ? s : 0; y += s; }
      }
      b[p * side * side + d] = a[(p * side + y) * side + x];
    }
}

#include "pond.h"

void drop_stone(int side, double *height) {
  for (int y = 0; y < side; y++)
    for (int x = 0; x < side; x++) {
      double dx = x - 0.4 * side, dy = y - 0.3 * side;
      height[y * side + x] = 1 / (1 + 0.01 * (dx * dx + dy * dy));
    }
}

void accelerate(int side, const double *height, double *speed) {
  for (int y = 1; y < side - 1; y++)
    for (int x = 1; x < side - 1; x++) {
      int at = y * side + x;
      double around = height[at - 1] + height[at + 1] + height[at - side] + height[at + side];
      speed[at] = 0.999 * speed[at] + 0.2 * (around - 4 * height[at]);
    }
}

void rise(int side, double *height, const double *speed) {
  for (int at = 0; at < side * side; at++)
    height[at] += speed[at];
}

double energy(int side, const double *speed) {
  double total = 0;
  for (int at = 0; at < side * side; at++)
    total += speed[at] * speed[at];
  return total / 2;
}

#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "pond.h"

int main(int argc, char **argv) {
  int side = 2048, steps = 1000, option;
  while ((option = getopt(argc, argv, "n:t:")) != -1) {
    if (option == 'n') {
      side = atoi(optarg);
    } else if (option == 't') {
      steps = atoi(optarg);
    } else {
      fprintf(stderr, "usage: ripple [-n SIDE] [-t STEPS]\n");
      return 2;
    }
  }

  double *height = calloc((size_t)side * side, sizeof *height);
  double *speed = calloc((size_t)side * side, sizeof *speed);
  if (!height || !speed) {
    perror("ripple");
    return 1;
  }

  drop_stone(side, height);
  for (int step = 0; step < steps; step++) {
    accelerate(side, height, speed);
    rise(side, height, speed);
  }
  printf("energy %.17g, height at the centre %.17g\n", energy(side, speed), height[side / 2 * side + side / 2]);
  free(height);
  free(speed);
  return 0;
}

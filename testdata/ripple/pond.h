/* Ripples on a square pond of side * side cells. Model-written for loopcast. */
#ifndef POND_H
#define POND_H

void drop_stone(int side, double *height);
void accelerate(int side, const double *height, double *speed);
void rise(int side, double *height, const double *speed);
double energy(int side, const double *speed);

#endif

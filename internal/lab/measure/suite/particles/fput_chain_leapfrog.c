// Leapfrog integration of a chain of masses joined by anharmonic springs.
// loopcast: sizes n=884 steps=217 dt=0.02
// loopcast: sizes n=122870 steps=2 dt=0.02
// loopcast: sizes n=487245 steps=4 dt=0.02
// loopcast: sizes n=348637 steps=39 dt=0.02
void fput_chain_leapfrog_serial(int n, int steps, double dt, double *q, double *p) {
  for (int s = 1; s <= steps; s++) {
    for (int i = 1; i <= n; i++) {
      double r = q[i + 1] - q[i], l = q[i] - q[i - 1];
      p[i] += dt * (r - l + 0.7 * (r * r * r - l * l * l));
    }
    for (int i = 1; i <= n; i++)
      q[i] += dt * p[i];
  }
}

// Time-steps the 1-D viscous Burgers equation with a sign-dependent upwind flux on a ring.
// loopcast: sizes n=358 steps=184 cfl=0.2
// loopcast: sizes n=3050 steps=122 cfl=0.2
// loopcast: sizes n=705874 steps=7 cfl=0.2
// loopcast: sizes n=169136 steps=112 cfl=0.2
void burgers_upwind_march_serial(int n, int steps, double cfl, double *u, double *flux) {
  for (int t = 0; t < steps; t++) {
    for (int i = 0; i < n; i++) {
      double l = u[i], r = u[(i + 1) % n], f;
      if (l < 0.0 && r > 0.0) f = 0.0;
      else if (l + r > 0.0) f = 0.5 * l * l;
      else f = 0.5 * r * r;
      flux[i] = f - 0.1 * (r - l);
    }
    for (int i = 0; i < n; i++) u[i] -= cfl * (flux[i] - flux[i ? i - 1 : n - 1]);
  }
}

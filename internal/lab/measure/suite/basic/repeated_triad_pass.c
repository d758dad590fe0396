// A triad and a scaled copy back, repeated.
// loopcast: sizes n=6434 reps=27 s=0.5
// loopcast: sizes n=192738 reps=5 s=0.5
// loopcast: sizes n=122882 reps=11 s=0.5
// loopcast: sizes n=110205 reps=70 s=0.5
void repeated_triad_pass_serial(long n, int reps, double s, double *a, const double *b, double *c) {
  for (int r = 0; r < reps; r++) {
    for (long i = 0; i < n; i++)
      a[i] = b[i] + s * c[i];
    for (long i = 0; i < n; i++)
      c[i] = s * a[i];
  }
}

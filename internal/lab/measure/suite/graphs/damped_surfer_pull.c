// Pull-style PageRank iterations, returning the accumulated L1 change.
#include <math.h>

// loopcast: sizes nv=351 deg=40 iters=6 damp=0.85
// loopcast: sizes nv=2181 deg=11 iters=25 damp=0.85
// loopcast: sizes nv=240592 deg=5 iters=1 damp=0.85
// loopcast: sizes nv=145558 deg=37 iters=3 damp=0.85
// loopcast: array first[nv+1] offsets(nv*deg)
// loopcast: array from[nv*deg] index(nv)
// loopcast: array outdeg[nv] range(1, 2*deg)
// loopcast: array score[nv], share[nv]
double damped_surfer_pull_serial(int nv, int deg, int iters, double damp, const int *first, const int *from, const int *outdeg, double *score, double *share) {
  double moved = 0.0;
  for (int it = 0; it < iters; it++) {
    for (int v = 0; v < nv; v++)
      share[v] = score[v] / outdeg[v];
    for (int v = 0; v < nv; v++) {
      double in = 0.0;
      for (int e = first[v]; e < first[v + 1]; e++)
        in += share[from[e]];
      double next = 1.0 - damp + damp * in;
      moved += fabs(next - score[v]);
      score[v] = next;
    }
  }
  return moved;
}

// Force-directed layout with edge attraction and sampled repulsion.
#include <math.h>

static inline double uniform(unsigned *s) {
  *s = *s * 1664525u + 1013904223u;
  unsigned h = (*s ^ (*s >> 15)) * 2654435761u;
  return ((h >> 8) + 0.5) / 16777216.0;
}
typedef struct { double x, y; } Pt;

// loopcast: sizes n=89 k=19 far=15 nz=1691
// loopcast: sizes n=3467 k=6 far=3 nz=20802
// loopcast: sizes n=13845 k=3 far=9 nz=41535
// loopcast: sizes n=136039 k=6 far=23 nz=816234
// loopcast: array ptr[n+1] offsets(nz)
// loopcast: array adj[nz] index(n)
// loopcast: array p[n], q[n]
void spring_layout_step_serial(int n, int k, int far, int nz, const int *restrict ptr, const int *restrict adj, const Pt *restrict p, Pt *restrict q) {
  for (int v = 0; v < n; v++) {
    double fx = 0, fy = 0;
    unsigned s = 53u*v;
    for (int e = ptr[v]; e < ptr[v+1]; e++) {
      double dx = p[adj[e]].x-p[v].x, dy = p[adj[e]].y-p[v].y, d = sqrt(dx*dx+dy*dy);
      fx += dx*d;
      fy += dy*d;
    }
    for (int r = 0; r < far; r++) {
      Pt o = p[(int)(n*uniform(&s))];
      double dx = o.x-p[v].x, dy = o.y-p[v].y, w = 0.05/(dx*dx+dy*dy+0.01);
      fx -= w*dx;
      fy -= w*dy;
    }
    double cap = fmin(1,0.1/(hypot(fx,fy)+1e-9));
    q[v].x = p[v].x+cap*fx;
    q[v].y = p[v].y+cap*fy;
  }
}

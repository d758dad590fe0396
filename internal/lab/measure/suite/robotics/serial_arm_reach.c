// Tool position of many revolute chains by composing link transforms.
#include <math.h>

typedef struct { double len, twist, off; } Link;

// loopcast: sizes n=58 links=19
// loopcast: sizes n=612 links=6
// loopcast: sizes n=6860 links=2
// loopcast: sizes n=20167 links=5
void serial_arm_reach_serial(int n, int links, const Link *restrict l, const double q[n][links], double tip[n][3]) {
  for (int i = 0; i < n; i++) {
    double r[3][3] = {{1,0,0},{0,1,0},{0,0,1}}, p[3] = {0,0,0};
    for (int j = 0; j < links; j++) {
      double c = cos(q[i][j]), s = sin(q[i][j]), ca = cos(l[j].twist), sa = sin(l[j].twist);
      for (int a = 0; a < 3; a++) {
        double u = r[a][0]*c+r[a][1]*s, v = r[a][1]*c-r[a][0]*s, w = r[a][2];
        p[a] += l[j].len*u+l[j].off*w;
        r[a][0] = u;
        r[a][1] = v*ca+w*sa;
        r[a][2] = w*ca-v*sa;
      }
    }
    for (int a = 0; a < 3; a++) tip[i][a] = p[a];
  }
}

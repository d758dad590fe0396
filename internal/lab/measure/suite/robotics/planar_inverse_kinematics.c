// Damped least-squares inverse kinematics for planar arms.
#include <math.h>


// loopcast: sizes n=30 joints=6
// loopcast: sizes n=53 joints=8
// loopcast: sizes n=200 joints=9
// loopcast: sizes n=7153 joints=3
void planar_inverse_kinematics_serial(int n, int joints, const double goal[n][2], double ang[n][joints]) {
  for (int i = 0; i < n; i++) {
    double q[12], jx[12], jy[12], err = 1;
    for (int j = 0; j < joints; j++) q[j] = 0.3+1.2*j/joints;
    int it = 0;
    while (err > 1e-9 && it++ < 25) {
      double ex = goal[i][0], ey = goal[i][1], a = 0.05, b = 0, c = 0.05;
      for (int j = 0; j < joints; j++) {
        jx[j] = -sin(q[j])/joints;
        jy[j] = cos(q[j])/joints;
        ex -= jy[j];
        ey += jx[j];
        a += jx[j]*jx[j];
        b += jx[j]*jy[j];
        c += jy[j]*jy[j];
      }
      double det = a*c-b*b, u = (c*ex-b*ey)/det, v = (a*ey-b*ex)/det;
      for (int j = 0; j < joints; j++) q[j] += jx[j]*u+jy[j]*v;
      err = hypot(ex,ey);
    }
    for (int j = 0; j < joints; j++) ang[i][j] = q[j];
  }
}

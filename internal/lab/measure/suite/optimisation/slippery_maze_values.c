// Value iteration on a grid with walls and slipping moves.
#include <math.h>


// loopcast: sizes n=379 m=17 steps=16
// loopcast: sizes n=1889 m=19 steps=21
// loopcast: sizes n=1604 m=108 steps=9
double slippery_maze_values_serial(long n, long m, long steps, const unsigned char cell[n][m], double v[n][m], double w[n][m]) {
  double change = 0;
  for (long t = 0; t < steps; t++) {
    for (long i = 1; i < n-1; i++)
      for (long j = 1; j < m-1; j++) {
        const int di[4] = {0,1,0,-1}, dj[4] = {1,0,-1,0};
        double q[4], best = 0;
        for (long a = 0; a < 4; a++) q[a] = cell[i+di[a]][j+dj[a]] < 15 ? v[i][j] : v[i+di[a]][j+dj[a]];
        for (long a = 0; a < 4; a++) best = fmax(best,0.8*q[a]+0.1*(q[(a+1)&3]+q[(a+3)&3]));
        w[i][j] = cell[i][j] == 99 ? 10 : 0.01+0.96*best;
      }
    for (long i = 1; i < n-1; i++)
      for (long j = 1; j < m-1; j++) {
        change = fmax(change,fabs(w[i][j]-v[i][j]));
        v[i][j] = w[i][j];
      }
  }
  return change;
}

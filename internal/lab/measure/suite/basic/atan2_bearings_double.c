// Angle of every pairing of a northing with an easting in double precision.
#include <math.h>

// loopcast: sizes n=113 m=33
// loopcast: sizes n=55 m=83
// loopcast: sizes n=427 m=80
void atan2_bearings_double_serial(int n, int m, const double *north, const double *east, double angle[n][m]) {
  for (int i = 0; i < n; i++)
    for (int j = 0; j < m; j++)
      angle[i][j] = atan2(north[i], east[j]);
}

// Thirteen-point biharmonic operator on a padded plate.
// loopcast: sizes h=341 w=106
// loopcast: sizes h=6065 w=24
// loopcast: sizes h=11604 w=48
// loopcast: sizes h=4594 w=1357
void biharmonic_plate_thirteen_serial(int h, int w, const double z[restrict h + 4][w + 4], double load[restrict h][w]) {
  for (int i = 2; i <= h + 1; i++)
    for (int j = 2; j <= w + 1; j++)
      load[i - 2][j - 2] = 20.0 * z[i][j] - 8.0 * (z[i - 1][j] + z[i + 1][j] + z[i][j - 1] + z[i][j + 1]) +
                           2.0 * (z[i - 1][j - 1] + z[i - 1][j + 1] + z[i + 1][j - 1] + z[i + 1][j + 1]) +
                           z[i - 2][j] + z[i + 2][j] + z[i][j - 2] + z[i][j + 2];
}

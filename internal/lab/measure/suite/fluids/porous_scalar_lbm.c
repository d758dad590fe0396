// D3Q7 pull step for a diffusing scalar with bounce-back at solid voxels.
// loopcast: sizes nx=12 ny=17 nz=167 omega=1.2
// loopcast: sizes nx=12 ny=111 nz=37 omega=1.2
// loopcast: sizes nx=248 ny=105 nz=45 omega=1.2
// loopcast: sizes nx=114 ny=199 nz=59 omega=1.2
void porous_scalar_lbm_serial(int nx, int ny, int nz, double omega, double src[nx][ny][nz][7], unsigned char solid[nx][ny][nz], double dst[nx][ny][nz][7]) {
  for (int i = 1; i < nx - 1; i++)
    for (int j = 1; j < ny - 1; j++)
      for (int k = 1; k < nz - 1; k++) {
        double in[7];
        in[0] = src[i][j][k][0];
        in[1] = solid[i - 1][j][k] > 70 ? src[i][j][k][2] : src[i - 1][j][k][1];
        in[2] = solid[i + 1][j][k] > 70 ? src[i][j][k][1] : src[i + 1][j][k][2];
        in[3] = solid[i][j - 1][k] > 70 ? src[i][j][k][4] : src[i][j - 1][k][3];
        in[4] = solid[i][j + 1][k] > 70 ? src[i][j][k][3] : src[i][j + 1][k][4];
        in[5] = solid[i][j][k - 1] > 70 ? src[i][j][k][6] : src[i][j][k - 1][5];
        in[6] = solid[i][j][k + 1] > 70 ? src[i][j][k][5] : src[i][j][k + 1][6];
        double c = in[0] + in[1] + in[2] + in[3] + in[4] + in[5] + in[6];
        for (int d = 0; d < 7; d++)
          dst[i][j][k][d] = in[d] + omega * ((d ? 0.125 : 0.25) * c - in[d]);
      }
}

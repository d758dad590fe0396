// Magnetic half-step of 3-D FDTD with the field components stored as structs.
typedef struct { double x, y, z; } Field;
#define CELL(i, j, k) ((i) * nj * nk + (j) * nk + (k))

// loopcast: sizes ni=17 nj=6 nk=45 dt=0.3
// loopcast: sizes ni=24 nj=95 nk=27 dt=0.3
// loopcast: sizes ni=82 nj=177 nk=74 dt=0.3
// loopcast: sizes ni=247 nj=392 nk=67 dt=0.3
void yee_curl_structs_serial(int ni, int nj, int nk, double dt, const Field *e, Field *h) {
  for (int i = 0; i < ni - 1; i++)
    for (int j = 0; j < nj - 1; j++)
      for (int k = 0; k < nk - 1; k++) {
        Field c = e[CELL(i, j, k)];
        h[CELL(i, j, k)].x -= dt * (e[CELL(i, j + 1, k)].z - c.z - e[CELL(i, j, k + 1)].y + c.y);
        h[CELL(i, j, k)].y -= dt * (e[CELL(i, j, k + 1)].x - c.x - e[CELL(i + 1, j, k)].z + c.z);
        h[CELL(i, j, k)].z -= dt * (e[CELL(i + 1, j, k)].y - c.y - e[CELL(i, j + 1, k)].x + c.x);
      }
}

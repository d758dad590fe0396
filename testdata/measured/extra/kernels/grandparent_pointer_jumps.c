// Follows eight parents from each node.
// loopcast: array parent[n] index(n)
void grandparent_pointer_jumps_serial(int n, const int *parent, int *far) {
  for (int v = 0; v < n; v++) {
    int u = v;
    for (int k = 0; k < 8; k++)
      u = parent[u];
    far[v] = u;
  }
}

// Follows eight parents from each node.
// loopcast: array parent[n] index(n)
void grandparent_pointer_jumps_cpu(int n, const int *parent, int *far) {
  #pragma omp parallel for
  for (int v = 0; v < n; v++) {
    int u = v;
    for (int k = 0; k < 8; k++)
      u = parent[u];
    far[v] = u;
  }
}

// Follows eight parents from each node.
// loopcast: array parent[n] index(n)
void grandparent_pointer_jumps_cpu_dynamic1(int n, const int *parent, int *far) {
  #pragma omp parallel for schedule(dynamic, 1)
  for (int v = 0; v < n; v++) {
    int u = v;
    for (int k = 0; k < 8; k++)
      u = parent[u];
    far[v] = u;
  }
}

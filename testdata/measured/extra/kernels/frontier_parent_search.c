// Looks for a neighbour in the frontier.
// loopcast: array start[n + 1] offsets(12 * n), edge[12 * n] index(n), level[n] range(0, 5)
void frontier_parent_search_serial(int n, const int *start, const int *edge, const int *level, int *parent) {
  for (int v = 0; v < n; v++) {
    parent[v] = -1;
    if (level[v] < 3)
      continue;
    for (int e = start[v]; e < start[v + 1]; e++)
      if (level[edge[e]] == 2) {
        parent[v] = edge[e];
        break;
      }
  }
}

// Looks for a neighbour in the frontier.
// loopcast: array start[n + 1] offsets(12 * n), edge[12 * n] index(n), level[n] range(0, 5)
void frontier_parent_search_cpu(int n, const int *start, const int *edge, const int *level, int *parent) {
  #pragma omp parallel for
  for (int v = 0; v < n; v++) {
    parent[v] = -1;
    if (level[v] < 3)
      continue;
    for (int e = start[v]; e < start[v + 1]; e++)
      if (level[edge[e]] == 2) {
        parent[v] = edge[e];
        break;
      }
  }
}

// Looks for a neighbour in the frontier.
// loopcast: array start[n + 1] offsets(12 * n), edge[12 * n] index(n), level[n] range(0, 5)
void frontier_parent_search_cpu_dynamic64(int n, const int *start, const int *edge, const int *level, int *parent) {
  #pragma omp parallel for schedule(dynamic, 64)
  for (int v = 0; v < n; v++) {
    parent[v] = -1;
    if (level[v] < 3)
      continue;
    for (int e = start[v]; e < start[v + 1]; e++)
      if (level[edge[e]] == 2) {
        parent[v] = edge[e];
        break;
      }
  }
}

// Finds each probe in an unsorted list.
// loopcast: array list[m] range(0, 999), probe[n] range(0, 999)
void first_match_positions_serial(int n, int m, const int *list, const int *probe, int *at) {
  for (int i = 0; i < n; i++) {
    int found = -1;
    for (int j = 0; j < m; j++)
      if (list[j] == probe[i]) {
        found = j;
        break;
      }
    at[i] = found;
  }
}

// Finds each probe in an unsorted list.
// loopcast: array list[m] range(0, 999), probe[n] range(0, 999)
void first_match_positions_cpu(int n, int m, const int *list, const int *probe, int *at) {
  #pragma omp parallel for
  for (int i = 0; i < n; i++) {
    int found = -1;
    for (int j = 0; j < m; j++)
      if (list[j] == probe[i]) {
        found = j;
        break;
      }
    at[i] = found;
  }
}

// Finds each probe in an unsorted list.
// loopcast: array list[m] range(0, 999), probe[n] range(0, 999)
void first_match_positions_cpu_dynamic8(int n, int m, const int *list, const int *probe, int *at) {
  #pragma omp parallel for schedule(dynamic, 8)
  for (int i = 0; i < n; i++) {
    int found = -1;
    for (int j = 0; j < m; j++)
      if (list[j] == probe[i]) {
        found = j;
        break;
      }
    at[i] = found;
  }
}

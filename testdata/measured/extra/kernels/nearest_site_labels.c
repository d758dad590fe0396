#include <stdlib.h>

// Labels each pixel with its nearest site.
void nearest_site_labels_serial(int w, int h, int sites, const int *sx, const int *sy, short *label) {
  for (int y = 0; y < h; y++)
    for (int x = 0; x < w; x++) {
      int best = 1 << 30, which = 0;
      for (int s = 0; s < sites; s++) {
        int d = abs(x - sx[s]) + abs(y - sy[s]);
        if (d < best) {
          best = d;
          which = s;
        }
      }
      label[y * w + x] = which;
    }
}

// Labels each pixel with its nearest site.
void nearest_site_labels_cpu(int w, int h, int sites, const int *sx, const int *sy, short *label) {
  #pragma omp parallel for
  for (int y = 0; y < h; y++)
    for (int x = 0; x < w; x++) {
      int best = 1 << 30, which = 0;
      for (int s = 0; s < sites; s++) {
        int d = abs(x - sx[s]) + abs(y - sy[s]);
        if (d < best) {
          best = d;
          which = s;
        }
      }
      label[y * w + x] = which;
    }
}

// Labels each pixel with its nearest site.
void nearest_site_labels_cpu_collapse(int w, int h, int sites, const int *sx, const int *sy, short *label) {
  #pragma omp parallel for collapse(2)
  for (int y = 0; y < h; y++)
    for (int x = 0; x < w; x++) {
      int best = 1 << 30, which = 0;
      for (int s = 0; s < sites; s++) {
        int d = abs(x - sx[s]) + abs(y - sy[s]);
        if (d < best) {
          best = d;
          which = s;
        }
      }
      label[y * w + x] = which;
    }
}

// Labels each pixel with its nearest site.
void nearest_site_labels_cpu_interchange(int w, int h, int sites, const int *sx, const int *sy, short *label) {
  #pragma omp parallel for
  for (int x = 0; x < w; x++)
    for (int y = 0; y < h; y++) {
      int best = 1 << 30, which = 0;
      for (int s = 0; s < sites; s++) {
        int d = abs(x - sx[s]) + abs(y - sy[s]);
        if (d < best) {
          best = d;
          which = s;
        }
      }
      label[y * w + x] = which;
    }
}

// Labels each pixel with its nearest site.
void nearest_site_labels_cpu_dynamic64(int w, int h, int sites, const int *sx, const int *sy, short *label) {
  #pragma omp parallel for schedule(dynamic, 64)
  for (int y = 0; y < h; y++)
    for (int x = 0; x < w; x++) {
      int best = 1 << 30, which = 0;
      for (int s = 0; s < sites; s++) {
        int d = abs(x - sx[s]) + abs(y - sy[s]);
        if (d < best) {
          best = d;
          which = s;
        }
      }
      label[y * w + x] = which;
    }
}

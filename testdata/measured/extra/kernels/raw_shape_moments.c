// Takes an image's first moments.
double raw_shape_moments_serial(int w, int h, const unsigned char *a) {
  double m0 = 0, mx = 0, my = 0, mxy = 0;
  for (int y = 0; y < h; y++)
    for (int x = 0; x < w; x++) {
      double v = a[y * w + x];
      m0 += v;
      mx += x * v;
      my += y * v;
      mxy += v * x * y;
    }
  return mxy / m0 + mx + my;
}

// Takes an image's first moments.
double raw_shape_moments_cpu(int w, int h, const unsigned char *a) {
  double m0 = 0, mx = 0, my = 0, mxy = 0;
  #pragma omp parallel for reduction(+:m0,mx,my,mxy)
  for (int y = 0; y < h; y++)
    for (int x = 0; x < w; x++) {
      double v = a[y * w + x];
      m0 += v;
      mx += x * v;
      my += y * v;
      mxy += v * x * y;
    }
  return mxy / m0 + mx + my;
}

// Takes an image's first moments.
double raw_shape_moments_cpu_collapse(int w, int h, const unsigned char *a) {
  double m0 = 0, mx = 0, my = 0, mxy = 0;
  #pragma omp parallel for collapse(2) reduction(+:m0,mx,my,mxy)
  for (int y = 0; y < h; y++)
    for (int x = 0; x < w; x++) {
      double v = a[y * w + x];
      m0 += v;
      mx += x * v;
      my += y * v;
      mxy += v * x * y;
    }
  return mxy / m0 + mx + my;
}

// Takes an image's first moments.
double raw_shape_moments_cpu_interchange(int w, int h, const unsigned char *a) {
  double m0 = 0, mx = 0, my = 0, mxy = 0;
  #pragma omp parallel for reduction(+:m0,mx,my,mxy)
  for (int x = 0; x < w; x++)
    for (int y = 0; y < h; y++) {
      double v = a[y * w + x];
      m0 += v;
      mx += x * v;
      my += y * v;
      mxy += v * x * y;
    }
  return mxy / m0 + mx + my;
}

// Takes an image's first moments.
double raw_shape_moments_cpu_simd(int w, int h, const unsigned char *a) {
  double m0 = 0, mx = 0, my = 0, mxy = 0;
  #pragma omp parallel for reduction(+:m0,mx,my,mxy)
  for (int y = 0; y < h; y++)
    #pragma omp simd reduction(+:m0,mx,my,mxy)
    for (int x = 0; x < w; x++) {
      double v = a[y * w + x];
      m0 += v;
      mx += x * v;
      my += y * v;
      mxy += v * x * y;
    }
  return mxy / m0 + mx + my;
}

// Takes an image's first moments.
double raw_shape_moments_cpu_dynamic8(int w, int h, const unsigned char *a) {
  double m0 = 0, mx = 0, my = 0, mxy = 0;
  #pragma omp parallel for schedule(dynamic, 8) reduction(+:m0,mx,my,mxy)
  for (int y = 0; y < h; y++)
    for (int x = 0; x < w; x++) {
      double v = a[y * w + x];
      m0 += v;
      mx += x * v;
      my += y * v;
      mxy += v * x * y;
    }
  return mxy / m0 + mx + my;
}

// Takes an image's first moments.
double raw_shape_moments_interchange(int w, int h, const unsigned char *a) {
  double m0 = 0, mx = 0, my = 0, mxy = 0;
  for (int x = 0; x < w; x++)
    for (int y = 0; y < h; y++) {
      double v = a[y * w + x];
      m0 += v;
      mx += x * v;
      my += y * v;
      mxy += v * x * y;
    }
  return mxy / m0 + mx + my;
}

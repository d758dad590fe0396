// Fifth-order WENO face values along the slow axis of a 2D field.
#define SQ(x) ((x) * (x))

// loopcast: sizes n=2345 lines=2
// loopcast: sizes n=124 lines=580
// loopcast: sizes n=5350 lines=65
// loopcast: sizes n=450 lines=5196
void weno_pencil_faces_serial(long n, long lines, const double *restrict q, double *restrict face) {
  for (long l = 0; l < lines; l++)
    for (long i = 0; i < n; i++) {
      double a = q[i * lines + l], b = q[(i + 1) * lines + l], c = q[(i + 2) * lines + l];
      double d = q[(i + 3) * lines + l], e = q[(i + 4) * lines + l];
      double b0 = 13.0 / 12 * SQ(a - 2 * b + c) + 0.25 * SQ(a - 4 * b + 3 * c);
      double b1 = 13.0 / 12 * SQ(b - 2 * c + d) + 0.25 * SQ(b - d);
      double b2 = 13.0 / 12 * SQ(c - 2 * d + e) + 0.25 * SQ(3 * c - 4 * d + e);
      double w0 = 0.1 / SQ(1e-6 + b0), w1 = 0.6 / SQ(1e-6 + b1), w2 = 0.3 / SQ(1e-6 + b2);
      face[i * lines + l] = (w0 * (2 * a - 7 * b + 11 * c) + w1 * (5 * c - b + 2 * d) + w2 * (2 * c + 5 * d - e)) /
                            (6.0 * (w0 + w1 + w2));
    }
}

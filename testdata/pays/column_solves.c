// Forward substitution for many right-hand sides.
// lengths: b=n*m l=n*n
// loopcast: set n=600 m=700
void kernel(int n, int m, double *b, const double *l)
{
    for (int j = 0; j < m; j++)
        for (int i = 0; i < n; i++) {
            double s = b[i * m + j];
            for (int k = 0; k < i; k++)
                s -= l[i * n + k] * b[k * m + j];
            b[i * m + j] = s / 4096;
        }
}

// Three passes over an image.
// lengths: a=n*m b=n*m
// loopcast: set n=5000 m=5000
void kernel(int n, int m, double *a, double *b)
{
    for (int i = 0; i < n; i++)
        for (int j = 0; j < m; j++)
            a[i * m + j] = 2 * a[i * m + j] + 1;
    for (int i = 0; i < n; i++)
        for (int j = 0; j < m; j++)
            b[i * m + j] += a[i * m + j];
    for (int i = 0; i < n; i++)
        for (int j = 0; j < m; j++)
            a[i * m + j] -= b[i * m + j] * b[i * m + j];
}

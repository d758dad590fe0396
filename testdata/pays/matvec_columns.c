// y += a's transpose times x.
// lengths: y=m a=n*m x=n
// loopcast: set n=4000 m=4000
void kernel(int n, int m, double *y, const double *a, const double *x)
{
    for (int j = 0; j < m; j++)
        for (int i = 0; i < n; i++)
            y[j] += a[i * m + j] * x[i];
}

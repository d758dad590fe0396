// y = a x.
// lengths: y=n a=n*m x=m
// loopcast: set n=4000 m=4000
void kernel(int n, int m, double *y, const double *a, const double *x)
{
    for (int i = 0; i < n; i++) {
        y[i] = 0;
        for (int j = 0; j < m; j++)
            y[i] += a[i * m + j] * x[j];
    }
}

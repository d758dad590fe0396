// The upper triangle of the products of columns.
// lengths: g=m*m a=n*m
// loopcast: set n=700 m=600
void kernel(int n, int m, double *g, const double *a)
{
    for (int i = 0; i < m; i++)
        for (int j = i; j < m; j++) {
            double s = 0;
            for (int k = 0; k < n; k++)
                s += a[k * m + i] * a[k * m + j];
            g[i * m + j] = s;
        }
}

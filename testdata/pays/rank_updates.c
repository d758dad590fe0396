// c = 2 c + a b, already in i-k-j order.
// lengths: c=n*m a=n*p b=p*m
// loopcast: set n=700 m=720 p=740
void kernel(int n, int m, int p, double *c, const double *a, const double *b)
{
    for (int i = 0; i < n; i++) {
        for (int j = 0; j < m; j++)
            c[i * m + j] *= 2;
        for (int k = 0; k < p; k++)
            for (int j = 0; j < m; j++)
                c[i * m + j] += a[i * p + k] * b[k * m + j];
    }
}

// Products of rows of integers, which a compiler vectorises as written.
// lengths: c=n*m a=n*d b=m*d
// loopcast: set n=600 m=600 d=1000
void kernel(int n, int m, int d, int *c, const int *a, const int *b)
{
    for (int i = 0; i < n; i++)
        for (int j = 0; j < m; j++) {
            int s = 0;
            for (int k = 0; k < d; k++)
                s += a[i * d + k] * b[j * d + k];
            c[i * m + j] = s;
        }
}

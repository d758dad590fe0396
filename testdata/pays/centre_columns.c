// Takes each column's total off it.
// lengths: a=n*m
// loopcast: set n=4000 m=3000
void kernel(int n, int m, double *a)
{
    for (int j = 0; j < m; j++) {
        double total = 0;
        for (int i = 0; i < n; i++)
            total += a[i * m + j];
        for (int i = 0; i < n; i++)
            a[i * m + j] -= total;
    }
}

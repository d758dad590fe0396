// Running totals down each column.
// lengths: a=n*m
// loopcast: set n=4000 m=4000
void kernel(int n, int m, double *a)
{
    for (int j = 0; j < m; j++) {
        double running = 0;
        for (int i = 0; i < n; i++) {
            running += a[i * m + j];
            a[i * m + j] = running;
        }
    }
}

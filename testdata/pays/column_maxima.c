// The largest of each column.
// lengths: top=m a=n*m
// loopcast: set n=6000 m=4000
void kernel(int n, int m, float *top, const float *a)
{
    for (int j = 0; j < m; j++) {
        float best = a[j];
        for (int i = 1; i < n; i++)
            best = a[i * m + j] > best ? a[i * m + j] : best;
        top[j] = best;
    }
}

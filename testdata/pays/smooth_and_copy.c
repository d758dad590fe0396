// A stencil and its copy back, which cannot be one loop.
// lengths: a=n b=n
// loopcast: set n=20000000
void kernel(int n, double *a, double *b)
{
    for (int i = 1; i < n - 1; i++)
        b[i] = a[i - 1] + a[i] + a[i + 1];
    for (int i = 1; i < n - 1; i++)
        a[i] = b[i];
}

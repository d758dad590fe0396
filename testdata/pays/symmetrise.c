// Adds a matrix to its transpose.
// lengths: out=n*n a=n*n
// loopcast: set n=4096
void kernel(int n, float *out, const float *a)
{
    for (int i = 0; i < n; i++)
        for (int j = 0; j < n; j++)
            out[i * n + j] = a[i * n + j] + a[j * n + i];
}

// The shortest paths of two steps.
// lengths: out=n*n d=n*n
// loopcast: set n=600
void kernel(int n, int *out, const int *d)
{
    for (int i = 0; i < n; i++)
        for (int j = 0; j < n; j++) {
            int best = 1000;
            for (int k = 0; k < n; k++) {
                int through = d[i * n + k] + d[k * n + j];
                best = through < best ? through : best;
            }
            out[i * n + j] = best;
        }
}

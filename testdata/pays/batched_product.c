// Many small products.
// lengths: c=count*n*n a=count*n*n b=count*n*n
// loopcast: set count=400 n=64
void kernel(int count, int n, float *c, const float *a, const float *b)
{
    for (int t = 0; t < count; t++)
        for (int i = 0; i < n; i++)
            for (int j = 0; j < n; j++) {
                float s = 0;
                for (int k = 0; k < n; k++)
                    s += a[(t * n + i) * n + k] * b[(t * n + k) * n + j];
                c[(t * n + i) * n + j] = s;
            }
}

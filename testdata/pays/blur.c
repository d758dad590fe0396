// A square convolution.
// lengths: out=n*m in=(n+r)*(m+r) w=r*r
// loopcast: set n=1500 m=1500 r=7
void kernel(int n, int m, int r, float *out, const float *in, const float *w)
{
    for (int i = 0; i < n; i++)
        for (int j = 0; j < m; j++) {
            float s = 0;
            for (int p = 0; p < r; p++)
                for (int q = 0; q < r; q++)
                    s += w[p * r + q] * in[(i + p) * (m + r) + j + q];
            out[i * m + j] = s;
        }
}

// A layer of a network, with a bias and a rectifier.
// lengths: out=n*m in=n*d w=m*d bias=m
// loopcast: set n=256 m=1024 d=768
void kernel(int n, int m, int d, float *out, const float *in, const float *w, const float *bias)
{
    for (int i = 0; i < n; i++)
        for (int o = 0; o < m; o++) {
            float s = bias[o];
            for (int k = 0; k < d; k++)
                s += in[i * d + k] * w[o * d + k];
            out[i * m + o] = s > 0 ? s : 0;
        }
}

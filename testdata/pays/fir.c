// A filter with a finite response.
// lengths: y=n x=n+taps h=taps
// loopcast: set n=1000000 taps=128
void kernel(int n, int taps, float *y, const float *x, const float *h)
{
    for (int i = 0; i < n; i++) {
        float s = 0;
        for (int k = 0; k < taps; k++)
            s += h[k] * x[i + k];
        y[i] = s;
    }
}

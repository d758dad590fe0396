// A polynomial at many points.
// lengths: y=n x=n c=degree
// loopcast: set n=2000000 degree=40
void kernel(int n, int degree, double *y, const double *x, const double *c)
{
    for (int i = 0; i < n; i++) {
        double value = 0;
        for (int k = 0; k < degree; k++)
            value = value * x[i] * 0.125 + c[k];
        y[i] = value;
    }
}

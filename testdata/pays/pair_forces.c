// Softened forces between all pairs of points in a plane.
// lengths: fx=n fy=n x=n y=n
// loopcast: set n=8000
void kernel(int n, float *fx, float *fy, const float *x, const float *y)
{
    for (int i = 0; i < n; i++) {
        float ax = 0, ay = 0;
        for (int j = 0; j < n; j++) {
            float dx = x[j] - x[i], dy = y[j] - y[i];
            float pull = 1 / (dx * dx + dy * dy + 1);
            ax += dx * pull;
            ay += dy * pull;
        }
        fx[i] = ax;
        fy[i] = ay;
    }
}

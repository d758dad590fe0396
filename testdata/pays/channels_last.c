// Moves the channels of some images innermost.
// lengths: out=count*channels*pixels in=count*channels*pixels
// loopcast: set count=8 channels=256 pixels=8192
void kernel(int count, int channels, int pixels, float *out, const float *in)
{
    for (int t = 0; t < count; t++)
        for (int c = 0; c < channels; c++)
            for (int p = 0; p < pixels; p++)
                out[(t * pixels + p) * channels + c] = in[(t * channels + c) * pixels + p];
}

/* The library whose calls bench/run.py traces. */
int convolve(const float *input, int width, int height, int stride, float scale, const char *name);

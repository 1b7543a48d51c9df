// Unsharp mask of an RGBA image: a 5 x 5 binomial blur in 16 bits, with clamped edges.
__constant ushort taps[5] = {1, 4, 6, 4, 1};

__kernel void sharpen(__global uchar4 *out, __global const uchar4 *in, int width, int height, int amount)
{
    index_t x = get_global_id(0), y = get_global_id(1);
    if (x >= width || y >= height)
        return;

    ushort4 blur = 128;
    for (int dy = -2; dy <= 2; dy++) {
        int row = clamp((int)y + dy, 0, height - 1);
        for (int dx = -2; dx <= 2; dx++) {
            int column = clamp((int)x + dx, 0, width - 1);
            ushort weight = taps[dy + 2] * taps[dx + 2];
            blur += weight * convert_ushort4(in[row * width + column]);
        }
    }

    short4 centre = convert_short4(in[y * width + x]);
    short4 detail = centre - convert_short4(blur >> 8);
    out[y * width + x] = convert_uchar4_sat(centre + (detail * (short)amount >> 4));
}

kernel void rows(global float *out, global const float *in, global const int *order, int width)
{
    index_t x = get_global_id(0), y = get_global_id(1);
    float sum = in[width];               // load: uniform
    sum += in[y];                        // load: uniform in each row
    sum += in[y * width + x + 1];        // load: contiguous
    sum += in[3 * x];                    // load: strided
    int other = order[x];                // load: contiguous
    if (other >= 0)                      // branch: diverges
        sum += in[other];                // load: gather
    if (other == 7)                      // branch: diverges
        out[x] = (float)(width * width); // store: contiguous
    sum += in[width * width];            // load: uniform
    if (width > 100)
        sum = exp(sum) * log(sum) + exp2(sum);
    out[y * width + x] = sum; // store: contiguous
}

kernel __attribute__((reqd_work_group_size(64, 1, 1))) void butterfly(local int *words, int distance)
{
    index_t t = get_local_id(0);
    int word = words[t ^ distance]; // shared load: contiguous
    barrier(CLK_LOCAL_MEM_FENCE);
    atomic_inc(&words[(int)exp((float)word)]); // shared atomic: lane by lane
}

kernel void walk(global int *ends, global const int *next)
{
    int at = get_global_id(0);
    for (;;) {
        at = next[at];   // load: gather
        if (at % 7 == 0) // loop: diverges
            break;
    }
    ends[at] = 1; // store: scatter
}

kernel void pixels(global float *out, global const uchar4 *in, global const float4 *colors, int width)
{
    int x = get_global_id(0);
    uchar4 left = in[clamp(x - 1, 0, width - 1)];             // load: contiguous
    float4 color = colors[left.x + left.y + left.z + left.w]; // load: gather of whole records
    out[x] = exp(color.x * color.y + color.z * color.w);      // store: contiguous
}

kernel void sparse(global float *y, global const int *starts, global const int *columns,
                   global const float *x)
{
    float sum = 0;
    for (int i = starts[get_global_id(0)]; i < starts[get_global_id(0) + 1]; i++)
        sum += x[columns[i]] * y[i];
    y[get_global_id(0)] = sum;
}

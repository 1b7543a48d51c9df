// The kernels that are also in ompx, as CUDA programs write them: with unsigned ids, and int indices made of
// them.
#include <cstring>
#ifdef __HIP__
#include <hip/hip_runtime.h>
#endif

enum { TILE = 16, BINS = 256 };

static __global__ void sgemm(float *c, const float *a, const float *b, int n)
{
    __shared__ float a_tile[TILE][TILE], b_tile[TILE][TILE];
    const int tx = threadIdx.x, ty = threadIdx.y;
    const int col = blockIdx.x * blockDim.x + tx, row = blockIdx.y * blockDim.y + ty;
    float sum = 0;
    for (int base = 0; base < n; base += TILE) {
        a_tile[ty][tx] = a[row * n + base + tx];
        b_tile[ty][tx] = b[(base + ty) * n + col];
        __syncthreads();
        for (int k = 0; k < TILE; k++)
            sum += a_tile[ty][k] * b_tile[k][tx];
        __syncthreads();
    }
    c[row * n + col] = sum;
}

static __global__ void reduce(float *sums, const float *in, int n)
{
    extern __shared__ float partial[];
    const int t = threadIdx.x, i = blockIdx.x * blockDim.x + t;
    partial[t] = i < n ? in[i] : 0;
    __syncthreads();
    for (int stride = blockDim.x / 2; stride > 0; stride >>= 1) {
        if (t < stride)
            partial[t] += partial[t + stride];
        __syncthreads();
    }
    if (t == 0)
        sums[blockIdx.x] = partial[0];
}

static __global__ void scan(unsigned *out, const unsigned *in, int n)
{
    extern __shared__ unsigned words[];
    const int t = threadIdx.x, size = blockDim.x, i = blockIdx.x * size + t;
    words[t] = i < n ? in[i] : 0;
    __syncthreads();
    for (int offset = 1; offset < size; offset <<= 1) {
        const unsigned left = t >= offset ? words[t - offset] : 0;
        __syncthreads();
        words[t] += left;
        __syncthreads();
    }
    if (i < n)
        out[i] = words[t];
}

static __global__ void bitonic(unsigned *out, const unsigned *in)
{
    extern __shared__ unsigned keys[];
    const int t = threadIdx.x, size = blockDim.x, first = blockIdx.x * 2 * size + t;
    keys[t] = in[first];
    keys[t + size] = in[first + size];
    __syncthreads();
    for (int run = 2; run <= 2 * size; run <<= 1) {
        for (int stride = run / 2; stride > 0; stride >>= 1) {
            const int low = 2 * t - (t & (stride - 1));
            const unsigned a = keys[low], b = keys[low + stride];
            if ((a > b) == ((low & run) == 0)) {
                keys[low] = b;
                keys[low + stride] = a;
            }
            __syncthreads();
        }
    }
    out[first] = keys[t];
    out[first + size] = keys[t + size];
}

static __global__ void histogram(unsigned *block_bins, const unsigned char *data, int n)
{
    __shared__ unsigned bins[BINS];
    const int t = threadIdx.x, size = blockDim.x;
    for (int bin = t; bin < BINS; bin += size)
        bins[bin] = 0;
    __syncthreads();
    for (int i = blockIdx.x * size + t; i < n; i += gridDim.x * size)
        atomicAdd(&bins[data[i]], 1);
    __syncthreads();
    for (int bin = t; bin < BINS; bin += size)
        block_bins[blockIdx.x * BINS + bin] = bins[bin];
}

static __global__ void transpose(float *out, const float *in, int width, int height)
{
    __shared__ float tile[TILE][TILE + 1];
    const int tx = threadIdx.x, ty = threadIdx.y;
    int x = blockIdx.x * TILE + tx, y = blockIdx.y * TILE + ty;
    if (x < width && y < height)
        tile[ty][tx] = in[y * width + x];
    __syncthreads();
    x = blockIdx.y * TILE + tx;
    y = blockIdx.x * TILE + ty;
    if (x < height && y < width)
        out[y * height + x] = tile[tx][ty];
}

static __global__ void stencil(float *out, const float *in, int width, int height)
{
    const int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
    if (x >= width || y >= height)
        return;
    const int i = y * width + x;
    const float centre = in[i];
    const float west = x > 0 ? in[i - 1] : centre, east = x < width - 1 ? in[i + 1] : centre;
    const float north = y > 0 ? in[i - width] : centre, south = y < height - 1 ? in[i + width] : centre;
    out[i] = 0.5F * centre + 0.125F * (west + east + north + south);
}

static __global__ void triad(float *a, const float *b, const float *c, float scale, int n)
{
    const int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n)
        a[i] = b[i] + scale * c[i];
}

static __global__ void spmv(float *y, const int *row_start, const int *columns, const float *values,
                            const float *x, int rows)
{
    const int row = blockIdx.x * blockDim.x + threadIdx.x;
    if (row >= rows)
        return;
    float sum = 0;
    for (int j = row_start[row], end = row_start[row + 1]; j < end; j++)
        sum += values[j] * x[columns[j]];
    y[row] = sum;
}

static __global__ void nbody(float4 *pulls, const float4 *bodies, float softening, int n)
{
    extern __shared__ float4 near[];
    const int t = threadIdx.x, size = blockDim.x, i = blockIdx.x * size + t;
    const float4 self = bodies[i];
    float4 sum = {};
    for (int base = 0; base < n; base += size) {
        near[t] = bodies[base + t];
        __syncthreads();
        for (int j = 0; j < size; j++) {
            const float4 other = near[j];
            const float dx = other.x - self.x, dy = other.y - self.y, dz = other.z - self.z;
            const float inverse = rsqrtf(dx * dx + dy * dy + dz * dz + softening);
            const float pull = other.w * inverse * inverse * inverse;
            sum.x += dx * pull;
            sum.y += dy * pull;
            sum.z += dz * pull;
        }
        __syncthreads();
    }
    pulls[i] = sum;
}

static __device__ float normal_cdf(float d)
{
    const float t = 1 / (1 + 0.2316419F * fabsf(d));
    const float series =
        t *
        (0.319381530F + t * (-0.356563782F + t * (1.781477937F + t * (-1.821255978F + t * 1.330274429F))));
    const float tail = 0.39894228F * expf(-0.5F * d * d) * series;
    return d > 0 ? 1 - tail : tail;
}

static __global__ void blackscholes(float *call, float *put, const float *spot, const float *strike,
                                    const float *years, float rate, float volatility, int n)
{
    const int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= n)
        return;
    const float s = spot[i], k = strike[i], t = years[i], spread = volatility * sqrtf(t);
    const float d1 = (logf(s / k) + (rate + 0.5F * volatility * volatility) * t) / spread;
    const float n1 = normal_cdf(d1), n2 = normal_cdf(d1 - spread), discounted = k * expf(-rate * t);
    call[i] = s * n1 - discounted * n2;
    put[i] = discounted * (1 - n2) - s * (1 - n1);
}

static __global__ void mandelbrot(unsigned *counts, float left, float top, float step, int width, int height,
                                  int limit)
{
#pragma clang fp contract(off)
    const int px = blockIdx.x * blockDim.x + threadIdx.x, py = blockIdx.y * blockDim.y + threadIdx.y;
    if (px >= width || py >= height)
        return;
    const float cx = left + px * step, cy = top + py * step;
    float x = 0, y = 0;
    int count = 0;
    for (; count < limit && x * x + y * y <= 4; count++) {
        const float next_x = x * x - y * y + cx;
        y = 2 * x * y + cy;
        x = next_x;
    }
    counts[py * width + px] = count;
}

static __global__ void launch() {}

// The file is built as CUDA, and as HIP for each size of wavefront.
#ifndef FIND_TWIN
#define FIND_TWIN find_cuda_twin
#endif

extern "C" const void *FIND_TWIN(const char *name)
{
#define ROW(kernel)                     \
    {                                   \
        #kernel, (const void *)(kernel) \
    }
    static const struct {
        const char *name;
        const void *kernel;
    } twins[] = {ROW(sgemm),        ROW(reduce),     ROW(scan),  ROW(bitonic), ROW(histogram),
                 ROW(transpose),    ROW(stencil),    ROW(triad), ROW(spmv),    ROW(nbody),
                 ROW(blackscholes), ROW(mandelbrot), ROW(launch)};
    for (const auto &twin : twins)
        if (strcmp(twin.name, name) == 0)
            return twin.kernel;
    return nullptr;
}

// Textures and surfaces, against the formulas of CUDA's programming guide.
#include <algorithm>
#include <cmath>

#include "support.h"

enum { WIDTH = 8, HEIGHT = 4, LAYERS = 2, SIDE = 24, POINTS = SIDE * SIDE };

// From -1 to 2 of the whole, and never on the edge of a texel.
__host__ __device__ float2 point(int i)
{
    const int row = i / SIDE;
    return {(float)(i % SIDE) / 8 - 1 + 1.f / 32, (float)row / 8 - 1 + 1.f / 64};
}

__host__ __device__ unsigned char texel(int x, int y, int layer)
{
    return 3 * x * x + 7 * y + 50 * layer;
}

__global__ void draw(cudaSurfaceObject_t surface)
{
    const int x = threadIdx.x, y = threadIdx.y, layer = threadIdx.z;
    surf2DLayeredwrite(make_float2(texel(x, y, layer), -1), surface, x * (int)sizeof(float2), y, layer,
                       cudaBoundaryModeZero);
}

__global__ void sample(cudaTextureObject_t texture, float2 *out)
{
    out[threadIdx.x] = tex2DLayered<float2>(texture, point(threadIdx.x).x, point(threadIdx.x).y, 1);
}

// -1 is the border.
static int place_of(int i, int size, cudaTextureAddressMode mode)
{
    const int folded = (i + 4 * size) % (2 * size);
    if (mode == cudaAddressModeWrap || mode == cudaAddressModeMirror)
        return mode == cudaAddressModeWrap ? folded % size : std::min(folded, 2 * size - 1 - folded);
    return i >= 0 && i < size ? i : mode == cudaAddressModeBorder ? -1 : std::clamp(i, 0, size - 1);
}

static float sampled(float2 at, const cudaTextureDesc &how)
{
    const bool filters = how.filterMode == cudaFilterModeLinear;
    const float x = at.x * WIDTH - (filters ? 0.5f : 0), y = at.y * HEIGHT - (filters ? 0.5f : 0);
    const float right = filters ? x - std::floor(x) : 0, down = filters ? y - std::floor(y) : 0;
    float sum = 0;
    for (int corner = 0; corner < 4; corner++) {
        const int i = place_of((int)std::floor(x) + corner % 2, WIDTH, how.addressMode[0]),
                  j = place_of((int)std::floor(y) + corner / 2, HEIGHT, how.addressMode[1]);
        sum += (corner % 2 ? right : 1 - right) * (corner / 2 ? down : 1 - down) *
               (i < 0 || j < 0 ? how.borderColor[0] : (float)texel(i, j, 1));
    }
    return sum;
}

static void test_addressing()
{
    const cudaChannelFormatDesc format = cudaCreateChannelDesc<float2>();
    cudaResourceDesc resource = {};
    cudaSurfaceObject_t surface;
    succeed(cudaMalloc3DArray(&resource.res.array.array, &format, {WIDTH, HEIGHT, LAYERS},
                              cudaArrayLayered | cudaArraySurfaceLoadStore));
    succeed(cudaCreateSurfaceObject(&surface, &resource));
    draw<<<1, dim3(WIDTH + 1, HEIGHT, LAYERS)>>>(surface);
    auto *out = managed<float2>(POINTS);
    for (int mode = 0; mode < 8; mode++) {
        cudaTextureDesc how = {};
        how.addressMode[0] = (cudaTextureAddressMode)(mode % 4),
        how.addressMode[1] = (cudaTextureAddressMode)((mode + 1) % 4);
        how.filterMode = (cudaTextureFilterMode)(mode / 4), how.normalizedCoords = 1;
        how.borderColor[0] = -16, how.borderColor[1] = -1;
        cudaTextureObject_t texture;
        succeed(cudaCreateTextureObject(&texture, &resource, &how, nullptr));
        sample<<<1, POINTS>>>(texture, out);
        succeed(cudaDestroyTextureObject(texture));
        for (int i = 0; i < POINTS; i++) {
            expect("sample", 1000 * mode + i, out[i].x, sampled(point(i), how));
            expect("second channel", 1000 * mode + i, out[i].y, -1);
        }
    }
    succeed(cudaDestroySurfaceObject(surface));
    succeed(cudaFreeArray(resource.res.array.array));
}

__global__ void read_bytes(cudaTextureObject_t plane, cudaTextureObject_t line, float4 *out)
{
    out[0] = tex2Dgather<float4>(plane, 2, 1);
    out[1] = {(float)tex1Dfetch<signed char>(line, 1), (float)tex1Dfetch<signed char>(line, 2),
              tex2D<float>(plane, 99, 99), 0};
}

static void test_formats()
{
    const signed char bytes[2][3] = {{0, -128, 127}, {1, 2, 3}};
    cudaResourceDesc plane = {}, line = {};
    line.resType = cudaResourceTypeLinear;
    line.res.linear = {managed<char>(3), cudaCreateChannelDesc<signed char>(), 2};
    succeed(cudaMallocArray(&plane.res.array.array, &line.res.linear.desc, 3, 2));
    succeed(cudaMemcpy2DToArray(plane.res.array.array, 0, 0, bytes, 3, 3, 2, cudaMemcpyHostToDevice));
    succeed(cudaMemcpy2DFromArray(line.res.linear.devPtr, 3, plane.res.array.array, 0, 0, 3, 1,
                                  cudaMemcpyDefault));
    expect_code(cudaErrorInvalidValue,
                cudaMemcpy2DToArray(plane.res.array.array, 1, 0, bytes, 3, 3, 1, cudaMemcpyHostToDevice));
    cudaTextureDesc how = {};
    cudaTextureObject_t scaled, plain;
    succeed(cudaCreateTextureObject(&plain, &line, &how, nullptr));
    how.filterMode = cudaFilterModeLinear;
    expect_code(cudaErrorInvalidFilterSetting, cudaCreateTextureObject(&scaled, &plane, &how, nullptr));
    how.readMode = cudaReadModeNormalizedFloat;
    succeed(cudaCreateTextureObject(&scaled, &plane, &how, nullptr));
    auto *out = managed<float>(8);
    read_bytes<<<1, 1>>>(scaled, plain, (float4 *)out);
    finish();
    const float want[] = {2.f / 127, 3.f / 127, 1, -1, -128, 0, 3.f / 127};
    for (int i = 0; i < 7; i++)
        expect("byte", i, out[i], want[i]);
}

int main()
{
    test_addressing();
    test_formats();
    return expect_status();
}

// A rectangle of a host image goes into the middle of a pitched plane, and a kernel stacks that plane into a
// pitched volume, from which a box is copied back. Cells outside each copy keep their values.
#include "../check.h"

constexpr int W = 37, H = 11, D = 5;

__global__ void stack(const char *plane, size_t pitch, cudaPitchedPtr volume)
{
    int x = threadIdx.x, y = blockIdx.x, z = blockIdx.y;
    short *row = (short *)((char *)volume.ptr + (z * volume.ysize + y) * volume.pitch);
    row[x] = ((const short *)(plane + y * pitch))[x] + 1000 * z;
}

int main()
{
    auto image = numbers<short>(50 * 20, 200);
    char *plane;
    size_t pitch;
    CUDA(cudaMallocPitch(&plane, &pitch, W * sizeof(short), H));
    CUDA(cudaMemset2D(plane, pitch, 1, W * sizeof(short), H));
    CUDA(cudaMemcpy2D(plane + 2 * pitch + 3 * sizeof(short), pitch, &image[4 * 50 + 7], 50 * sizeof(short),
                      30 * sizeof(short), 8, cudaMemcpyHostToDevice));
    std::vector<short> want_plane(W * H, 0x0101), got_plane(W * H);
    for (int y = 0; y < 8; y++)
        for (int x = 0; x < 30; x++)
            want_plane[(y + 2) * W + x + 3] = image[(y + 4) * 50 + x + 7];
    CUDA(cudaMemcpy2D(got_plane.data(), W * sizeof(short), plane, pitch, W * sizeof(short), H,
                      cudaMemcpyDeviceToHost));
    expect_all("plane", got_plane, want_plane);

    cudaPitchedPtr volume;
    CUDA(cudaMalloc3D(&volume, make_cudaExtent(W * sizeof(short), H, D)));
    stack<<<dim3(H, D), W>>>(plane, pitch, volume);
    std::vector<short> got(16 * 9 * 4, -1), want = got;
    cudaMemcpy3DParms copy = {};
    copy.srcPtr = volume;
    copy.srcPos = make_cudaPos(25 * sizeof(short), 1, 2);
    copy.dstPtr = make_cudaPitchedPtr(got.data(), 16 * sizeof(short), 16 * sizeof(short), 9);
    copy.dstPos = make_cudaPos(2 * sizeof(short), 3, 1);
    copy.extent = make_cudaExtent(12 * sizeof(short), 6, 3);
    copy.kind = cudaMemcpyDeviceToHost;
    CUDA(cudaMemcpy3D(&copy));
    finish();
    for (int z = 0; z < 3; z++)
        for (int y = 0; y < 6; y++)
            for (int x = 0; x < 12; x++)
                want[((z + 1) * 9 + y + 3) * 16 + x + 2] = want_plane[(y + 1) * W + x + 25] + 1000 * (z + 2);
    expect_all("box", got, want);
    return bad != 0;
}

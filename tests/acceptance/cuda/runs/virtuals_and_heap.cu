// One kernel builds an expression tree per thread with new, recursively. A second evaluates a neighbour's
// tree through virtual calls, and a third deletes the trees through virtual destructors.
#include "../check.h"

constexpr int N = 64, DEPTH = 4;

struct Node {
    __host__ __device__ virtual u32 value(u32 x) const = 0;
    __host__ __device__ virtual ~Node() {}
};
struct Leaf : Node {
    u32 offset;
    int *deleted;
    __host__ __device__ Leaf(u32 offset, int *deleted) : offset(offset), deleted(deleted) {}
    __host__ __device__ u32 value(u32 x) const override
    {
        return x + offset;
    }
    __host__ __device__ ~Leaf() override
    {
        ++*deleted;
    }
};
struct Sum : Node {
    Node *left, *right;
    __host__ __device__ Sum(Node *left, Node *right) : left(left), right(right) {}
    __host__ __device__ u32 value(u32 x) const override
    {
        return left->value(x) + right->value(x + 1);
    }
    __host__ __device__ ~Sum() override
    {
        delete left;
        delete right;
    }
};
struct Product : Sum {
    __host__ __device__ Product(Node *left, Node *right) : Sum(left, right) {}
    __host__ __device__ u32 value(u32 x) const override
    {
        return left->value(x) * right->value(x) + 1;
    }
};

__host__ __device__ Node *grow(u32 seed, int depth, int *deleted)
{
    u32 choice = mix(seed) % 5;
    if (depth == 0 || choice == 0)
        return new Leaf(seed % 10, deleted);
    Node *left = grow(3 * seed + 1, depth - 1, deleted), *right = grow(3 * seed + 2, depth - 1, deleted);
    return choice < 3 ? new Sum(left, right) : new Product(left, right);
}

__global__ void build(Node **trees, int *deleted)
{
    trees[threadIdx.x] = grow(threadIdx.x, DEPTH, &deleted[threadIdx.x]);
}
__global__ void evaluate(Node **trees, u32 *out)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    out[i] = trees[(i + 1) % N]->value(i);
}
__global__ void destroy(Node **trees)
{
    delete trees[N - 1 - threadIdx.x];
}

int main()
{
    CUDA(cudaDeviceSetLimit(cudaLimitStackSize, 2048));
    Node **trees = device_zeros<Node *>(N);
    u32 *out = device_zeros<u32>(N);
    int *deleted = device_zeros<int>(N);
    build<<<1, N>>>(trees, deleted);
    evaluate<<<4, N / 4>>>(trees, out);
    destroy<<<1, N>>>(trees);
    std::vector<u32> want(N);
    std::vector<int> leaves(N);
    for (int i = 0; i < N; i++) {
        Node *tree = grow((i + 1) % N, DEPTH, &leaves[(i + 1) % N]);
        want[i] = tree->value(i);
        delete tree;
    }
    expect_all("value", to_host(out, N), want);
    expect_all("leaves deleted", to_host(deleted, N), leaves);
    return bad != 0;
}

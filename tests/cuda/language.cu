// What nvcc takes and clang alone does not, or compiles otherwise.
#include <string>

#include "support.h"

enum { THREADS = 64 };

__managed__ int total = 100, table[3] = {1, 2, 3};

__global__ void add_to_total()
{
    atomicAdd(&total, table[threadIdx.x % 3]);
}

// It runs before main.
// NOLINTNEXTLINE(bugprone-throwing-static-initialization,cert-err58-cpp): it has to run before main
static const cudaError_t early = (add_to_total<<<1, 3>>>(), cudaDeviceSynchronize());

struct counter {
    int value = 7;
    __device__ counter() : value(8) {}
    __device__ int twice() const;
    template <class Type> __host__ __device__ Type as() const;
};

int counter::twice() const
{
    return 2 * value;
}

template <class Type> Type counter::as() const
{
    return Type(value);
}

template <class Type> __device__ int kind_of()
{
    return 0;
}

template <> int kind_of<float>()
{
    return 1;
}

__shared__ counter everywhere;

template <class Type> struct never_entered {
    Type contents[3];
};

template <class Type> __device__ int pass_on(int value)
{
    // Nothing else asks for this class's definition.
    __shared__ never_entered<Type> opaque;
    int sum = !__isShared(__builtin_addressof(opaque));
    {
        __shared__ Type cells[THREADS];
        cells[threadIdx.x].value = value;
        __syncthreads();
        sum += cells[(threadIdx.x + 1) % THREADS].twice();
    }
    __shared__ Type cells;
    if (threadIdx.x == 0)
        cells.value = everywhere.value = 1000;
    __syncthreads();
    return sum + [=] { return cells.template as<int>(); }() + everywhere.value;
}

__global__ void shares_objects(int *out)
{
    __shared__ counter own;
    if (threadIdx.x == THREADS - 1)
        own.value = kind_of<float>();
    const int passed = pass_on<counter>((int)threadIdx.x);
    out[threadIdx.x] = passed + own.value;
}

__host__ __device__ int length_on_host(const char *text)
{
    return (int)std::string(text).size();
}

template <class Type> inline __host__ __device__ Type magnitude(Type value)
{
    if (value < 0)
        fputs("", stderr);
    return value;
}

// clang-format off
#ifdef __clang_analyzer__
#define UNROLLED
#else
#define UNROLLED #pragma unroll 2 // as in moderngpu
#endif
// clang-format on

__global__ void spells_otherwise(int *out, double wide)
{
    // NOLINTBEGIN
    register const int narrowed[] = {wide};
    // NOLINTEND
    auto thread = threadIdx;
    const dim3 &block = blockDim;
    unsigned lane;
    asm("mov.u32 %0, %laneid;" : "=r"(lane));
    UNROLLED
    for (unsigned i = 0; i < block.x; i++)
        thread.x++;
    out[threadIdx.x] = magnitude(narrowed[0]) + (int)(thread.x + 1000 * lane);
}

struct settings {
    int steps[40];
    char tag;
};

__global__ void changes_parameter(settings own, const __grid_constant__ settings common, __int128 wide,
                                  int *out)
{
    own.steps[threadIdx.x % 40] += (int)threadIdx.x;
    __syncthreads();
    out[threadIdx.x] =
        own.steps[threadIdx.x % 40] + common.steps[(threadIdx.x + 1) % 40] + own.tag + (int)(wide >> 64);
}

__device__ int before(const int *cells, unsigned index)
{
    return cells[index - 1];
}

__global__ void wraps_shared_addresses(int *out)
{
    __shared__ int cells[THREADS + 1];
    const auto address = (unsigned)__cvta_generic_to_shared(&cells[threadIdx.x]);
    *(int *)__cvta_shared_to_generic(address) = (int)threadIdx.x + 5;
    __syncthreads();
    out[threadIdx.x] = before(cells + 1, threadIdx.x) + (int)__isShared(cells) + 2 * (int)__isShared(out);
}

__global__ void leaves_cxx(long long *out, float large, float nan, unsigned amount, int zero)
{
    const long long results[] = {(int)large,
                                 (int)-large,
                                 (unsigned)-large,
                                 (int)nan,
                                 (long long)large,
                                 1U << amount,
                                 (1U << amount) - 1,
                                 -8 >> amount,
                                 0x80000000U >> amount,
                                 printf("%s%%%.0d", "", 0)};
    for (const long long result : results)
        *out++ = result;
    *out = 7 / zero;
}

// Programs for older GPUs bring their own.
__device__ double atomicAdd(double *address, double value)
{
    return *address + value;
}

int main()
{
    expect_equal(early, cudaSuccess);
    expect_equal(total, 106);
    table[1] = 20;
    add_to_total<<<1, 6>>>();
    finish();
    expect_equal(total, 154);
    expect_equal(length_on_host("abc"), 3);

    int *out = managed<int>(THREADS);
    shares_objects<<<1, THREADS>>>(out);
    finish();
    for (int t = 0; t < THREADS; t++)
        expect("shared objects", t, out[t], 2 * ((t + 1) % THREADS) + 2001);

    // clang-format off
#ifdef __clang_analyzer__
    spells_otherwise<<<1, THREADS>>>(out, 3.5);
#else
    spells_otherwise << <1, THREADS >> > (out, 3.5);
#endif
    // clang-format on
    finish();
    for (int t = 0; t < THREADS; t++)
        expect("spellings", t, out[t], 3 + t + THREADS + 1000 * (t % 32));

    settings given = {{}, 2};
    for (int i = 0; i < 40; i++)
        given.steps[i] = 10 * i;
    changes_parameter<<<1, THREADS>>>(given, given, (__int128)3 << 64, out);
    finish();
    for (int t = 0; t < THREADS; t++)
        expect("parameters", t, out[t], 10 * (t % 40) + t + 10 * ((t + 1) % 40) + 5);

    wraps_shared_addresses<<<1, THREADS>>>(out);
    finish();
    for (int t = 0; t < THREADS; t++)
        expect("shared addresses", t, out[t], t + 6);

    const long long wanted[] = {INT_MAX, INT_MIN, 0, 0, LLONG_MAX, 0, UINT_MAX, -1, 0, 2};
    auto *results = managed<long long>(std::size(wanted) + 1);
    leaves_cxx<<<1, 1>>>(results, 1e30F, NAN, 32, 0);
    finish();
    for (size_t i = 0; i < std::size(wanted); i++)
        expect("as PTX", (long)i, results[i], wanted[i]);
    return expect_status();
}

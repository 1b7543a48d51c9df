// flags: --extended-lambda
// One variadic kernel template maps a functor, a device lambda and a host-device lambda over arrays of
// several types.
#include "../check.h"

template <class F, class Out, class... In> __global__ void map(int n, F f, Out *out, const In *...in)
{
    for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x)
        out[i] = f(in[i]...);
}

template <class T, int DEGREE> struct Polynomial {
    T coefficient[DEGREE + 1];
    template <int K = 0> __host__ __device__ T operator()(T x) const
    {
        if constexpr (K == DEGREE)
            return coefficient[K];
        else
            return coefficient[K] + x * operator()<K + 1>(x);
    }
};

template <class T> void add_scaled(int n, T factor, T *out, const T *x, const short *y)
{
    map<<<3, 96>>>(n, [=] __device__(T a, short b) { return factor * a + b; }, out, x, y);
}

int main()
{
    const int N = 1000;
    auto x = numbers<double>(N, 20, 1);
    auto y = numbers<short>(N, 300, 2);
    double *d_x = to_device(x), *d_cubic = device_zeros<double>(N), *d_sum = device_zeros<double>(N);
    short *d_y = to_device(y);
    int *d_class = device_zeros<int>(N);

    Polynomial<double, 3> cubic = {{4, -3, 2, 1}};
    char low = 50;
    i64 high = 2000;
    auto classify = [low, high] __host__ __device__(double v) { return v < low ? -1 : v > high ? 1 : 0; };
    map<<<4, 64>>>(N, cubic, d_cubic, d_x);
    add_scaled(N, 0.5, d_sum, d_cubic, d_y);
    map<<<1, 33>>>(N, classify, d_class, d_sum);

    std::vector<double> sum(N);
    std::vector<int> classes(N);
    for (int i = 0; i < N; i++) {
        sum[i] = 0.5 * (4 - 3 * x[i] + 2 * x[i] * x[i] + x[i] * x[i] * x[i]) + y[i];
        classes[i] = classify(sum[i]);
    }
    expect_all("sum", to_host(d_sum, N), sum);
    expect_all("class", to_host(d_class, N), classes);
    return bad != 0;
}

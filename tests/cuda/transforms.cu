// cuFFT against the definition of the transform, and cuSPARSE against a dense product.
#include <complex>
#include <cufftXt.h>
#include <cusparse.h>

#include "support.h"

#define call(...) expect(#__VA_ARGS__, 0, __VA_ARGS__, 0)

typedef std::complex<double> number;

static int element(int i)
{
    return i % 1000 * (i % 1000) / 3 % 11 - 5;
}

static number turn(int product, int length)
{
    return std::polar(1., -2 * M_PI * product / length);
}

// The length is a large prime, and the two inputs are interleaved.
static void test_complex()
{
    enum { LENGTH = 67, BATCH = 2 };
    int length = LENGTH;
    cufftHandle plan;
    auto *in = managed<cuDoubleComplex>(BATCH * LENGTH), *out = managed<cuDoubleComplex>(BATCH * LENGTH);
    for (int i = 0; i < BATCH * LENGTH; i++)
        in[i] = {(double)element(i), (double)element(i + 1)};
    call(cufftPlanMany(&plan, 1, &length, &length, BATCH, 1, &length, 1, LENGTH, CUFFT_Z2Z, BATCH));
    call(cufftExecZ2Z(plan, in, out, CUFFT_FORWARD));
    expect_equal(cufftExecZ2Z(plan, in, out + 1, CUFFT_FORWARD), CUFFT_INVALID_VALUE);
    finish();
    for (int i = 0; i < BATCH * LENGTH; i++) {
        number want;
        for (int k = 0; k < LENGTH; k++)
            want += number(element(BATCH * k + i / LENGTH), element(BATCH * k + i / LENGTH + 1)) *
                    turn(i * k, LENGTH);
        expect("complex", i, abs(number(out[i].x, out[i].y) - want) < 1e-10, true);
    }
    call(cufftDestroy(plan));
    expect_equal(cufftDestroy(plan), CUFFT_INVALID_PLAN);
}

// There in place, with padded rows, and back into rows without padding.
static void test_real()
{
    enum { ROWS = 6, COLUMNS = 5, KEPT = 3 };
    cufftHandle there, back;
    auto *both = managed<float>(2 * ROWS * KEPT), *again = managed<float>(ROWS * COLUMNS);
    for (int i = 0; i < ROWS * COLUMNS; i++)
        both[i / COLUMNS * 2 * KEPT + i % COLUMNS] = element(i);
    call(cufftPlan2d(&there, ROWS, COLUMNS, CUFFT_R2C));
    long long sizes[] = {ROWS, COLUMNS};
    size_t work_bytes;
    call(cufftCreate(&back));
    call(cufftXtMakePlanMany(back, 2, sizes, nullptr, 1, 1, CUDA_C_32F, nullptr, 1, 1, CUDA_R_32F, 1,
                             &work_bytes, CUDA_C_32F));
    call(cufftExecR2C(there, both, (cufftComplex *)both));
    call(cufftXtExec(back, both, again, CUFFT_FORWARD));
    finish();
    for (int i = 0; i < ROWS * KEPT; i++) {
        number want;
        for (int k = 0; k < ROWS * COLUMNS; k++)
            want += (double)element(k) * turn(i / KEPT * (k / COLUMNS), ROWS) * turn(i % KEPT * k, COLUMNS);
        expect("real", i, abs(number(both[2 * i], both[2 * i + 1]) - want) < 1e-5, true);
    }
    for (int i = 0; i < ROWS * COLUMNS; i++)
        expect("back", i, rint(again[i]), ROWS * COLUMNS * element(i));
}

enum { ROWS = 300, COLUMNS = 200, WIDTH = 2 };

static void test_sparse()
{
    int *offsets = managed<int>(ROWS + 1), *rows = managed<int>(ROWS * COLUMNS),
        *columns = managed<int>(ROWS * COLUMNS), count = 0;
    auto *values = managed<float>(ROWS * COLUMNS), *x = managed<float>(ROWS * WIDTH),
         *y = managed<float>(ROWS), *z = managed<float>(COLUMNS * WIDTH);
    offsets[0] = 1;
    for (int i = 0; i < ROWS * COLUMNS; i++) {
        const int row = i / COLUMNS;
        rows[count] = row + 1, columns[count] = i % COLUMNS + 1, values[count] = element(i);
        count += element(i) != 0;
        offsets[row + 1] = count + 1;
        x[i % (ROWS * WIDTH)] = element(i % (ROWS * WIDTH)), y[row] = row;
    }
    const float two = 2, zero = 0;
    cusparseHandle_t handle;
    cusparseSpMatDescr_t by_rows, by_values;
    cusparseDnVecDescr_t from, to;
    cusparseDnMatDescr_t b, c;
    call(cusparseCreate(&handle));
    call(cusparseCreateCsr(&by_rows, ROWS, COLUMNS, count, offsets, columns, values, CUSPARSE_INDEX_32I,
                           CUSPARSE_INDEX_32I, CUSPARSE_INDEX_BASE_ONE, CUDA_R_32F));
    call(cusparseCreateCoo(&by_values, ROWS, COLUMNS, count, rows, columns, values, CUSPARSE_INDEX_32I,
                           CUSPARSE_INDEX_BASE_ONE, CUDA_R_32F));
    call(cusparseCreateDnVec(&from, COLUMNS, x, CUDA_R_32F));
    call(cusparseCreateDnVec(&to, ROWS, y, CUDA_R_32F));
    call(cusparseCreateDnMat(&b, WIDTH, ROWS, WIDTH, x, CUDA_R_32F, CUSPARSE_ORDER_COL));
    call(cusparseCreateDnMat(&c, COLUMNS, WIDTH, WIDTH, z, CUDA_R_32F, CUSPARSE_ORDER_ROW));
    const cusparseOperation_t plain = CUSPARSE_OPERATION_NON_TRANSPOSE, turned = CUSPARSE_OPERATION_TRANSPOSE;
    call(cusparseSpMV(handle, plain, &two, by_rows, from, &two, to, CUDA_R_32F, CUSPARSE_SPMV_ALG_DEFAULT,
                      nullptr));
    call(cusparseSpMM(handle, turned, turned, &two, by_values, b, &zero, c, CUDA_R_32F,
                      CUSPARSE_SPMM_ALG_DEFAULT, nullptr));
    expect_equal(cusparseSpMV(handle, turned, &two, by_rows, from, &two, to, CUDA_R_32F,
                              CUSPARSE_SPMV_ALG_DEFAULT, nullptr),
                 CUSPARSE_STATUS_INVALID_VALUE);
    finish();
    for (int i = 0; i < ROWS; i++) {
        int want = i;
        for (int k = 0; k < COLUMNS; k++)
            want += element(i * COLUMNS + k) * element(k);
        expect("SpMV", i, y[i], 2 * want);
    }
    for (int i = 0; i < COLUMNS * WIDTH; i++) {
        int want = 0;
        for (int k = 0; k < ROWS; k++)
            want += element(k * COLUMNS + i / WIDTH) * element(k * WIDTH + i % WIDTH);
        expect("SpMM", i, z[i], 2 * want);
    }
}

int main()
{
    test_complex();
    test_real();
    test_sparse();
    return expect_status();
}

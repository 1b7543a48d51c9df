#include "cudamath/fft/transform.h"

#include <stdlib.h>

#include "base/error.h"
#include "cudamath/fft/lines.h"

typedef double number[2];

bool span_of(const struct transform *transform, const struct array *array, size_t *bytes)
{
    const size_t counts[] = {transform->batch, transform->sizes[0], transform->sizes[1], array->row_length};
    size_t elements = 1, reach;
    for (int i = 0; i <= RANK; i++)
        if (__builtin_mul_overflow(counts[i] - 1, i ? array->steps[i - 1] : array->distance, &reach) ||
            __builtin_add_overflow(elements, reach, &elements))
            return false;
    return !__builtin_mul_overflow(elements, array->element_bytes, bytes);
}

static void *element_at(const struct array *array, size_t item, size_t x, size_t y, size_t z)
{
    return array->start +
           (item * array->distance + x * array->steps[0] + y * array->steps[1] + z * array->steps[2]) *
               array->element_bytes;
}

static bool has_doubles(const struct array *array)
{
    return array->element_bytes == (array->is_real ? sizeof(double) : sizeof(number));
}

static void gather_row(const struct transform *transform, size_t item, size_t x, size_t y, number *row)
{
    const struct array *in = &transform->in;
    const size_t *sizes = transform->sizes;
    for (size_t z = 0; z < sizes[2]; z++) {
        bool is_mirrored = z >= in->row_length;
        const void *element = is_mirrored ? element_at(in, item, (sizes[0] - x) % sizes[0],
                                                       (sizes[1] - y) % sizes[1], sizes[2] - z)
                                          : element_at(in, item, x, y, z);
        row[z][1] = 0;
        for (int part = 0; part < 2 - in->is_real; part++)
            row[z][part] = has_doubles(in) ? ((const double *)element)[part] : ((const float *)element)[part];
        row[z][1] = is_mirrored ? -row[z][1] : row[z][1];
    }
}

static void scatter_row(const struct array *out, size_t item, size_t x, size_t y, number *row)
{
    for (size_t z = 0; z < out->row_length; z++) {
        void *element = element_at(out, item, x, y, z);
        for (int part = 0; part < 2 - out->is_real; part++) {
            if (has_doubles(out))
                ((double *)element)[part] = row[z][part];
            else
                ((float *)element)[part] = (float)row[z][part];
        }
    }
}

/* The whole batch is read first, as a result may lie over the input of another. */
void run_transform(const void *data, struct heddle_device *device)
{
    const struct transform *transform = data;
    const size_t *sizes = transform->sizes;
    size_t rows = transform->batch * sizes[0] * sizes[1], bytes = 0;
    number *numbers = reallocarray(NULL, rows, sizes[2] * sizeof *numbers);
    if (!numbers)
        heddle_die("there is no memory left for cuFFT.");
    span_of(transform, &transform->in, &bytes);
    heddle_cuda_note(device, transform->in.start, bytes, false);
    for (size_t row = 0; row < rows; row++)
        gather_row(transform, row / sizes[1] / sizes[0], row / sizes[1] % sizes[0], row % sizes[1],
                   numbers + row * sizes[2]);
    for (size_t axis = 0, before = transform->batch, after = sizes[0] * sizes[1] * sizes[2]; axis < RANK;
         before *= sizes[axis++]) {
        after /= sizes[axis];
        transform_lines(numbers, before, sizes[axis], after, transform->is_inverse);
    }
    for (size_t row = 0; row < rows; row++)
        scatter_row(&transform->out, row / sizes[1] / sizes[0], row / sizes[1] % sizes[0], row % sizes[1],
                    numbers + row * sizes[2]);
    span_of(transform, &transform->out, &bytes);
    heddle_cuda_note(device, transform->out.start, bytes, true);
    free(numbers);
}

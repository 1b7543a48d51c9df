#include "cudamath/fft/lines.h"

#include <algorithm>
#include <heddle/parallel.h>
#include <kissfft/kissfft.hh>

namespace
{

using number = std::complex<double>;

constexpr size_t LARGEST_QUICK_FACTOR = 61, NUMBERS_FOR_A_THREAD = 1 << 14;

bool has_large_factor(size_t length)
{
    for (size_t factor = 2; factor <= LARGEST_QUICK_FACTOR; factor++)
        while (length % factor == 0)
            length /= factor;
    return length > 1;
}

size_t padded(size_t length)
{
    size_t power = 1;
    while (power < 2 * length)
        power *= 2;
    return power;
}

// KISS FFT takes quadratic time for a large prime. Bluestein's identity makes that a convolution of any
// length.
class transformer
{
  public:
    transformer(size_t length, bool is_inverse)
        : length(length), is_convolved(has_large_factor(length)),
          line(is_convolved ? padded(length) : length), result(line.size()), fft(line.size(), is_inverse)
    {
        if (!is_convolved)
            return;
        const double turn = (is_inverse ? M_PI : -M_PI) / (double)length;
        for (size_t i = 0; i < length; i++) {
            chirp.push_back(std::polar(1.0, turn * (double)(i * i % (2 * length))));
            line[i] = line[(line.size() - i) % line.size()] = conj(chirp[i]) / (double)line.size();
        }
        filter.resize(line.size());
        fft.transform(line.data(), filter.data());
    }

    void transform(number *start, size_t step)
    {
        if (is_convolved)
            convolve(start, step);
        else
            fft.transform(start, result.data(), 0, 1, step);
        for (size_t i = 0; i < length; i++)
            start[i * step] = is_convolved ? conj(result[i]) * chirp[i] : result[i];
    }

  private:
    // It leaves the conjugate, as one direction serves for both.
    void convolve(const number *start, size_t step)
    {
        for (size_t i = 0; i < line.size(); i++)
            line[i] = i < length ? start[i * step] * chirp[i] : 0;
        fft.transform(line.data(), result.data());
        for (size_t i = 0; i < line.size(); i++)
            line[i] = conj(result[i] * filter[i]);
        fft.transform(line.data(), result.data());
    }

    size_t length;
    bool is_convolved;
    std::vector<number> line, result, chirp, filter;
    kissfft<double> fft;
};

struct job {
    number *numbers;
    size_t lines, length, after;
    bool is_inverse;
};

void transform_share(void *data, int share, int shares)
{
    const job &all = *static_cast<const job *>(data);
    transformer each(all.length, all.is_inverse);
    for (size_t i = all.lines * share / shares; i < all.lines * (share + 1) / shares; i++)
        each.transform(all.numbers + i / all.after * all.after * all.length + i % all.after, all.after);
}

} // namespace

void transform_lines(double (*numbers)[2], size_t before, size_t length, size_t after, bool is_inverse)
{
    job all = {reinterpret_cast<number *>(numbers), before * after, length, after, is_inverse};
    const size_t shares =
        std::min({all.lines, all.lines * length / NUMBERS_FOR_A_THREAD + 1, (size_t)heddle_max_threads()});
    if (length > 1)
        heddle_parallel((int)shares, transform_share, &all);
}

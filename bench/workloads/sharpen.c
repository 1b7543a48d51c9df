/* An unsharp mask of an image of uchar4, with clamped edges. */
#include "workload.h"

enum { OUT, IN };
enum { WIDTH = 1920, HEIGHT = 1080, CHANNELS = 4, ROW = WIDTH * CHANNELS, AMOUNT = 24 };
static const int taps[5] = {1, 4, 6, 4, 1};

static int clamped(int value, int low, int high)
{
    return value < low ? low : value > high ? high : value;
}

static bool check_row(const uint8_t *out, const uint8_t *in, int y)
{
    int columns[ROW] = {0};
    for (int tap = 0; tap < 5; tap++) {
        const uint8_t *row = in + clamped(y + tap - 2, 0, HEIGHT - 1) * ROW;
        for (int i = 0; i < ROW; i++)
            columns[i] += taps[tap] * row[i];
    }

    for (int x = 0; x < WIDTH; x++) {
        int blur[CHANNELS] = {0};
        for (int tap = 0; tap < 5; tap++) {
            const int *pixel = columns + clamped(x + tap - 2, 0, WIDTH - 1) * CHANNELS;
            for (int c = 0; c < CHANNELS; c++)
                blur[c] += taps[tap] * pixel[c];
        }
        for (int c = 0; c < CHANNELS; c++) {
            int i = y * ROW + x * CHANNELS + c;
            int detail = in[i] - (blur[c] + 128) / 256;
            if (!is_close(i, out[i], clamped(in[i] + (detail * AMOUNT >> 4), 0, 255), 0))
                return false;
        }
    }
    return true;
}

static void prepare(struct job *job)
{
    add_output(job, sizeof(uint8_t[HEIGHT][ROW]));
    add_random_words(job, (size_t)HEIGHT * WIDTH);
    add_integer(job, WIDTH);
    add_integer(job, HEIGHT);
    add_integer(job, AMOUNT);
    cover_with(job, WIDTH, HEIGHT, 32, 8);
}

static bool check(const struct job *job)
{
    for (int y = 0; y < HEIGHT; y++)
        if (!check_row(job->values[OUT].pointer, job->values[IN].pointer, y))
            return false;
    return true;
}

const struct workload sharpen_workload = {"sharpen", prepare, .check = check, .opencl_twin = "sharpen"};

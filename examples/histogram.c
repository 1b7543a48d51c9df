/* OpenMP as it is written for a GPU: the program counts on getting 64 teams of 256 threads, one thread for
 * each bin. A team counts in its own array, then adds that to the whole.
 *
 *     heddle cc -O2 histogram.c -o histogram && ./histogram
 */
#include <omp.h>
#include <stdio.h>
#include <string.h>

enum { TEAMS = 64, BINS = 256, COUNT = 1000000 };

static void count_bytes(int bins[BINS], const unsigned char *bytes, int count)
{
#pragma omp target teams num_teams(TEAMS) thread_limit(BINS) map(to : bytes[ : count]) map(bins[ : BINS])
    {
        int team_bins[BINS];
#pragma omp parallel
        {
            int thread = omp_get_thread_num();
            team_bins[thread] = 0;
#pragma omp barrier
            for (int i = omp_get_team_num() * BINS + thread; i < count; i += TEAMS * BINS) {
#pragma omp atomic
                team_bins[bytes[i]]++;
            }
#pragma omp barrier
#pragma omp atomic
            bins[thread] += team_bins[thread];
        }
    }
}

int main(void)
{
    static unsigned char bytes[COUNT];
    int expected[BINS] = {0};
    for (long i = 0; i < COUNT; i++) {
        bytes[i] = (unsigned char)(i * i / 7);
        expected[bytes[i]]++;
    }

    int bins[BINS] = {0};
    count_bytes(bins, bytes, COUNT);

    int correct = memcmp(bins, expected, sizeof bins) == 0;
    printf("%d of %d bytes are zero (%s)\n", bins[0], COUNT, correct ? "correct" : "WRONG");
    return !correct;
}

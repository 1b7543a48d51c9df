// Thread 0 looks at the other threads' mailboxes in rotation, by atomic reads, until it has heard from all of
// them.
#include <omp.h>
#include <stdio.h>

enum { THREADS = 64 };

int main(void)
{
    int box[THREADS] = {0}, sum = 0, threads = 0;
#pragma omp target parallel num_threads(THREADS) map(tofrom : box, sum, threads)
    {
        int t = omp_get_thread_num(), n = omp_get_num_threads();
        if (t != 0) {
#pragma omp atomic write
            box[t] = t;
        } else {
            threads = n;
            for (int heard = 1, at = 0; heard < n; at = (at + 1) % n) {
                int letter;
#pragma omp atomic capture
                {
                    letter = box[at];
                    box[at] = 0;
                }
                if (letter)
                    sum += letter, heard++;
            }
        }
    }
    if (sum != threads * (threads - 1) / 2)
        return printf("sum %d from %d threads\n", sum, threads), 1;
}

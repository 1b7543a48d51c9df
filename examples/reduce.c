/* The smallest offloading program: a loop with a reduction. Heddle chooses the teams and threads.
 *
 *     heddle cc -O2 reduce.c -o reduce && ./reduce
 */
#include <stdio.h>

enum { COUNT = 1000000 };

static int numbers[COUNT];

int main(void)
{
    for (int i = 0; i < COUNT; i++)
        numbers[i] = i + 1;

    long sum = 0;
#pragma omp target teams distribute parallel for map(to : numbers) reduction(+ : sum)
    for (int i = 0; i < COUNT; i++)
        sum += numbers[i];

    long expected = (long)COUNT * (COUNT + 1) / 2;
    printf("1 + 2 + ... + %d = %ld (%s)\n", COUNT, sum, sum == expected ? "correct" : "WRONG");
    return sum != expected;
}

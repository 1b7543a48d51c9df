#include "parallel/balance.h"

void heddle_balance211(int64_t n, int team, int member, int64_t *start, int64_t *end)
{
    if (team <= 1) {
        *start = 0;
        *end = n;
        return;
    }
    int64_t size = n / team;
    int64_t larger_parts = n % team;
    *start = member * size + (member < larger_parts ? member : larger_parts);
    *end = *start + size + (member < larger_parts);
}

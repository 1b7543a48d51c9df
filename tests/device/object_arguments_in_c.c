#include "object_arguments.h"

int drain_in_c(struct triple numbers)
{
    int sum = numbers.first + numbers.second + numbers.third;
    numbers.first = 0;
    return sum + numbers.first;
}

int drain_from_c(int (*drain)(struct triple), int value)
{
    struct triple numbers = {value, 1, 2};
    return drain(numbers) + drain_in_cxx(numbers) + drain_in_c(numbers) + numbers.first;
}

// What object_arguments.cpp and its half in C call of each other.
#ifndef HEDDLE_TESTS_OBJECT_ARGUMENTS_H
#define HEDDLE_TESTS_OBJECT_ARGUMENTS_H

struct triple {
    int first, second, third;
};

#pragma omp begin declare target
// Each changes its argument.
int drain_in_c(struct triple numbers);
int drain_in_cxx(struct triple numbers);

int drain_from_c(int (*drain)(struct triple), int value);
#pragma omp end declare target

#endif

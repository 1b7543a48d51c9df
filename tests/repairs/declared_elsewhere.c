// A static variable of the same name as one in declared_variables.c.
static int counter = 500;
#pragma omp declare target(counter)

int bump_other_counter(void)
{
#pragma omp target
    counter++;
#ifndef __clang_analyzer__ // clang-tidy runs without the plugin
#pragma omp target update from(counter)
#endif
    return counter;
}

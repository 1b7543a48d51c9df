// A static variable of the same name as one in declared_variables.c.
static int counter = 500;
#pragma omp declare target(counter)

int bump_other_counter(void)
{
#pragma omp target
    counter++;
#pragma omp target update from(counter)
    return counter;
}

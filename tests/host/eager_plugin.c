/* A shared library that launches a kernel from its constructor, for loading_at_once.c. */
void constructor_has_begun(void);

int computed_at_load = 20;

__attribute__((constructor)) static void launch_at_load(void)
{
    constructor_has_begun();
#pragma omp target map(computed_at_load)
    computed_at_load++;
}

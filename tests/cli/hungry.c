/* Maps as many MiB as its argument says, and uses the last byte on the device. */
#include <stdlib.h>

int main(int argc, char **argv)
{
    size_t bytes = argc > 1 ? strtoul(argv[1], NULL, 10) << 20 : 1;
    char *memory = malloc(bytes), last = 0;
#pragma omp target map(alloc : memory[ : bytes]) map(from : last)
    last = memory[bytes - 1] = 1;
    free(memory);
    return last != 1;
}

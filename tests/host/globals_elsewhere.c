/* The second file of globals.c, which has a `table` of its own. */
#pragma omp begin declare target
int shared_between_files = 100;
static int table = 1000;

int next_elsewhere(void)
{
    return ++table + shared_between_files;
}
#pragma omp end declare target

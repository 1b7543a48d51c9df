// Two kernels of one source line, and a child process. Then it ends as its argument says, with no exit
// handlers.
#include <csignal>
#include <cstring>
#include <sys/wait.h>
#include <unistd.h>

template <typename Number> void launch(int times)
{
    Number count = 0;
    for (int i = 0; i < times; i++) {
#pragma omp target map(count)
        count++;
    }
}

int main(int, char **argv)
{
    launch<int>(1000);
    if (fork() == 0) {
        launch<int>(1000);
        _exit(0);
    }
    launch<float>(3);
    wait(nullptr);
    if (strcmp(argv[1], "kill") == 0)
        raise(SIGKILL);
    _exit(0);
}

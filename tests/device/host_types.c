// The types that differ between architectures are in a kernel what they are on the host.
#include <limits.h>
#include <stddef.h>

#define TRAITS(byte) {(char)(byte) < 0, CHAR_MIN, (wchar_t)(-(byte)) < 0, sizeof(wchar_t), sizeof(long)}

int main(int argc, char **argv)
{
    (void)argv;
    const int byte = 199 + argc;
    const long on_host[] = TRAITS(byte);
    int differences = 0;
#pragma omp target map(tofrom : differences)
    {
        const long on_device[] = TRAITS(byte);
        for (size_t i = 0; i < sizeof on_host / sizeof *on_host; i++)
            differences |= (on_device[i] != on_host[i]) << i;
    }
    return differences;
}

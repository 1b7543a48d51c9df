/* Output without a format. Each call is one printf, so the text of different threads does not mix. */
#include "device/libc/libc.h"

int puts(const char *text)
{
    return vprintf("%s\n", (void *)&text);
}

int putchar(int c)
{
    int written = vprintf("%c", &c);
    return written < 0 ? written : (unsigned char)c;
}

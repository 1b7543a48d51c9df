/* Output. Each call is one printf, so the text of different threads does not mix. */
#include "device/libc/libc.h"

struct stream *const stdout = (struct stream *)1, *const stderr = (struct stream *)2;

int fprintf(struct stream *stream, const char *format, void *arguments)
{
    return stream == stderr ? __heddle_print_error(format, arguments) : vprintf(format, arguments);
}

int fputs(const char *text, struct stream *stream)
{
    return fprintf(stream, "%s", (void *)&text);
}

int fputc(int c, struct stream *stream)
{
    int written = fprintf(stream, "%c", &c);
    return written < 0 ? written : (unsigned char)c;
}

int putc(int c, struct stream *stream)
{
    return fputc(c, stream);
}

/* The host decides when the text comes out. */
int fflush(struct stream *)
{
    return 0;
}

int puts(const char *text)
{
    return fprintf(stdout, "%s\n", (void *)&text);
}

int putchar(int c)
{
    return fputc(c, stdout);
}

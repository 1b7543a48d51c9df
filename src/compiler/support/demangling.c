#include "compiler/support/demangling.h"

#include <ctype.h>
#include <string.h>

char *__cxa_demangle(const char *name, char *buffer, size_t *length, int *status);

/* flang's names have a capital before each scope and before the last part, as in _QMgridFstepEflux. */
static char *fortran_name(const char *symbol)
{
    const char *last = symbol + strlen(symbol);
    while (!isupper((unsigned char)last[-1]))
        last--;
    return strdup(last);
}

char *demangle(const char *symbol)
{
    if (strncmp(symbol, "_Q", 2) == 0 && symbol[2] && strchr("MFPQ", symbol[2]))
        return fortran_name(symbol);
    return strncmp(symbol, "_Z", 2) == 0 ? __cxa_demangle(symbol, NULL, NULL, NULL) : NULL;
}

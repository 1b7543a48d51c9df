/* printf for kernels. */
#ifndef HEDDLE_RUNTIME_CPU_PRINT_H
#define HEDDLE_RUNTIME_CPU_PRINT_H

#include <stdio.h>

/* As fprintf, with promoted arguments that lie one after another, each at its natural alignment. A long
 * double is a double, as on the device. It knows OpenCL's vectors too. What is no conversion is printed as it
 * stands. */
int print_packed(FILE *stream, const char *format, const void *arguments);

#endif

/* The device library has streams of its own, so a region must not map the host's. */
#include_next <stdio.h>

#ifndef __HEDDLE_STDIO_H
#define __HEDDLE_STDIO_H
#pragma omp declare target(stdout, stderr)
#endif

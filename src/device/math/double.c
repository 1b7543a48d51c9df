/* The standard functions in double precision. */
#define REAL_BITS 64
#include "device/math/functions.h"

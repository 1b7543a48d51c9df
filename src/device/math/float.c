/* The standard functions in single precision. */
#define REAL_BITS 32
#include "device/math/functions.h"

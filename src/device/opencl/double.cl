/* The math functions in double precision. */
#define REAL double
#define SUFFIX
#define TRUTH long
#define EPSILON DBL_EPSILON
#include "math.clh"

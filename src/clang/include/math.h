/* The system's <math.h> declares the standard functions, and the device library defines them. */
#include_next <math.h>

#ifdef __NVPTX__
#include <heddle_math.h>
#endif

/* Defines the functions of C and POSIX in the precision that REAL_BITS names. Later parts call earlier ones.
 */
#include "device/math/exact.h"
#include "device/math/exp_log.h"
#include "device/math/inverse_circular.h"
#include "device/math/special.h"
#include "device/math/trigonometry.h"

#include "device/math/c_names.h"
#include "device/math/complex_arithmetic.h"
#include "device/math/directed.h"

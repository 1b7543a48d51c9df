#include "check/screen/state.h"

struct screening screening = {.lock = PTHREAD_MUTEX_INITIALIZER};

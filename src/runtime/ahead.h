/* Compiling ahead. While a launch waits for the compiler, idle cores compile the kernels that are likely to
 * be next, into the cache. A wrong guess costs those cores' time and nothing else. */
#ifndef HEDDLE_RUNTIME_AHEAD_H
#define HEDDLE_RUNTIME_AHEAD_H

#include "runtime/cache.h"

enum { MOST_GUESSES = 8 };

/* Between the two, the calling thread waits for the compiler. The requests are copied, and take the place of
 * any that have not been started. At most `most_at_once` compilers run for them. */
void ahead_begin(const struct cache_request *guesses, size_t count, unsigned most_at_once);
void ahead_end(void);

#endif

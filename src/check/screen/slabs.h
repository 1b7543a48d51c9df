/* Memory that a worker takes bit by bit and gives back all at once. It is kept for the next launch, since a
 * fresh page costs more than screening the accesses to it. */
#ifndef HEDDLE_CHECK_SCREEN_SLABS_H
#define HEDDLE_CHECK_SCREEN_SLABS_H

#include <stddef.h>

struct tag_slab;

/* At most 64 KiB, with any contents. */
void *take_from_slab(struct tag_slab **slabs, size_t bytes);
void give_back_slabs(struct tag_slab **slabs);
/* The trace needs the memory more. */
void free_spare_slabs(void);

#endif

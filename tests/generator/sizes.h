/* What the generator and the programs that it writes agree on. */
#ifndef HEDDLE_GENERATOR_SIZES_H
#define HEDDLE_GENERATOR_SIZES_H

enum {
    INPUT_LENGTH = 65536, /* so that any 16-bit index is valid */
    SMALL_LIMIT = 8,      /* the argument `small` is below it */
    TICKET_COUNTERS = 4, /* `tally` has these, then the sum of the tickets, then one element for each block */
    TALLY_SUM = TICKET_COUNTERS,
    TALLY_BLOCKS = TALLY_SUM + 1,
};

/* The words of a lock, and the plain data that it guards. */
enum { LOCK_STATE, LOCK_TICKETS, LOCK_TURNS, LOCK_HISTORY, LOCK_SUM, LOCK_WORDS };

#endif

/* What `heddle fortran`, the compiler and the device library know of each other. */
#ifndef HEDDLE_ABI_FORTRAN_H
#define HEDDLE_ABI_FORTRAN_H

/* flang drops a loop's clauses for a GPU, so a call of this comes before each loop that is shared. It takes
 * three numbers of 64 bits: the heddle_schedule and its flags, the chunk for a thread, and that for a team. A
 * chunk may be 0. */
#define HEDDLE_LOOP_MARK "__heddle_fortran_loop"
enum {
    HEDDLE_LOOP_HAS_NO_BARRIER = 1 << 16,
    HEDDLE_LOOP_IS_COMBINED = 1 << 17, /* one directive has made it and its parallel region */
};

/* It takes the variable of a reduction across teams. flang would otherwise move that reduction into the
 * threads. */
#define HEDDLE_REDUCTION_MARK "__heddle_fortran_reduction"

/* Stands for fflush(NULL) in the host's HLFIR, where the program may have declared that in a way of its own.
 */
#define HEDDLE_FLUSH_OUTPUT "__heddle_fortran_flush"

/* A conversion of printf that writes a real as list-directed output does. With the length `h` the double
 * stands for a float. */
#define HEDDLE_LIST_REAL 'R'

#endif

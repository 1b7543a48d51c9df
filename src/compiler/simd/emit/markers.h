/* What a phase leaves for the next: its values, and which lanes wait for which phase. */
#ifndef HEDDLE_COMPILER_SIMD_EMIT_MARKERS_H
#define HEDDLE_COMPILER_SIMD_EMIT_MARKERS_H

#include "compiler/simd/emit/emitter.h"

enum { FINISHED = 0, ANY_PHASE = 0 };

struct driver {
    LLVMValueRef row_length, vectors;
    LLVMValueRef next_phase; /* a variable: one that some thread waits to run, or FINISHED */
    /* Unless the threads keep together, tables in the frame have the mask of each vector's waiting lanes. If
     * they may scatter there is a table for each phase, in two banks that take turns. No lane waits for phase
     * 0, so its table has the lanes that wait for any, if sites need to know. */
    uint64_t tables;
    LLVMValueRef bank;
};

ptrdiff_t phase_count(const struct emitter *e);

/* The address of the running vector's word in a phase's table. */
LLVMValueRef waiting_lanes(struct emitter *e, int phase, bool in_next_round);
bool tracks_live_lanes(const struct emitter *e);

/* Emits a call that phases.h describes, or returns false. */
bool emit_marker(struct emitter *e, LLVMValueRef call);

#endif

/* One load or store of the thread's code, as memory.c, records.c and prefetch.c see it. */
#ifndef HEDDLE_COMPILER_SIMD_EMIT_ACCESS_H
#define HEDDLE_COMPILER_SIMD_EMIT_ACCESS_H

#include "compiler/simd/emit/emitter.h"

struct access {
    struct emitter *e;
    LLVMValueRef instruction;
    LLVMTypeRef type;
    int64_t bytes;
    struct lanes address;
};

struct access describe_access(struct emitter *e, LLVMValueRef instruction);

/* `address` is one pointer or a vector of them. `value` is null for a load. */
LLVMValueRef build_move(const struct access *access, LLVMValueRef address, LLVMValueRef value,
                        LLVMValueRef mask);

/* Works for any address, in little code. Like the next, it returns null for a store. */
LLVMValueRef move_anywhere(const struct access *access);

/* For a field of an array of structs. All lanes must be active. */
LLVMValueRef load_field(const struct access *access);
void emit_field_store(const struct access *access);

/* For a contiguous access. */
void prefetch_ahead(const struct access *access);

/* What has to hold at run time for a whole vector to be moved at once, or null if nothing. */
LLVMValueRef build_whole_vector_test(const struct access *access);

#endif

/* What the checker's passes share. A hook is called as CHECK_PREFIX and its name in struct
 * heddle_check_hooks, with a null site, until bind_checks. */
#ifndef HEDDLE_COMPILER_CHECK_HOOKS_H
#define HEDDLE_COMPILER_CHECK_HOOKS_H

#include "abi/check.h"
#include "compiler/support/emit.h"

#define CHECK_PREFIX "__heddle_check_"

LLVMValueRef emit_hook(struct compilation *compilation, const char *name, LLVMTypeRef result,
                       LLVMValueRef *arguments, unsigned count);

/* An address as a variable, or whatever else it starts from, and an offset. */
struct place {
    LLVMValueRef base;
    bool has_known_offset;
    int64_t offset;
};

struct place place_of(const struct compilation *compilation, LLVMValueRef address);
/* Of a local variable or a constant whose size is known; else 0. */
uint64_t bytes_of_variable(const struct compilation *compilation, LLVMValueRef base);
bool is_within_variable(const struct compilation *compilation, struct place place, uint64_t bytes);

/* The name of a global as the source has it, from malloc. */
char *source_name(const char *symbol);

/* The texts that name a function's local variables, where it has debug information. */
struct local_name {
    LLVMValueRef key, value;
};

struct local_name *name_locals(struct compilation *compilation, LLVMValueRef function);
/* Hands to the checker those whose accesses cannot all be seen in the function itself. */
void track_locals(struct compilation *compilation, LLVMValueRef function, struct local_name *names);

#endif

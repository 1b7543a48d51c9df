/* What the checker's passes share. A hook is called as CHECK_PREFIX and its name in struct
 * heddle_check_hooks, with a null site, until bind_checks. */
#ifndef HEDDLE_COMPILER_CHECK_HOOKS_H
#define HEDDLE_COMPILER_CHECK_HOOKS_H

#include "abi/check.h"
#include "compiler/support/emit.h"

#define CHECK_PREFIX "__heddle_check_"

LLVMValueRef emit_hook(struct compilation *compilation, const char *name, LLVMTypeRef result,
                       LLVMValueRef *arguments, unsigned count);

/* The checker screens launches on the SIMD engine, and traces them on the reference engine. */
static inline bool is_screened(const struct compilation *compilation)
{
    return compilation->request->check && compilation->execution.engine == HEDDLE_ENGINE_SIMD;
}

/* Lets the optimizer move the program's accesses past calls of the function, though never a store before one.
 */
void keep_from_program_memory(LLVMValueRef function);

/* `is_made` is an i1. A suspicion is only for screening, which needs no reason. */
void emit_mistake(struct compilation *compilation, LLVMValueRef is_made, enum heddle_mistake mistake,
                  LLVMValueRef name);
void emit_suspicion(struct compilation *compilation, LLVMValueRef is_raised);
/* A suspicion if the access leaves the variable that its address starts from. */
void emit_bounds_test(struct compilation *compilation, LLVMValueRef address, LLVMValueRef bytes);
/* In bytes, as an i64, from an address to one that is worked out from it. */
LLVMValueRef emit_distance(struct compilation *compilation, LLVMValueRef from, LLVMValueRef to);
/* A new local variable. It leaves the builder before the instruction. */
LLVMValueRef emit_room(struct compilation *compilation, LLVMValueRef instruction, LLVMTypeRef type);

/* Whether the value that a load gets matters, and is not just moved. */
bool is_used(const struct compilation *compilation, LLVMValueRef load);
bool is_in_system_header(LLVMMetadataRef location);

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

/* For screening they only get this mark at first. */
#define TRACKED_METADATA "heddle.tracked"
#define UNWRITTEN_METADATA "heddle.unwritten"

static inline bool starts_unwritten(LLVMValueRef variable)
{
    return metadata_of(variable, UNWRITTEN_METADATA);
}

/* members.c */
void check_members(struct compilation *compilation, LLVMValueRef access, LLVMValueRef address);

#endif

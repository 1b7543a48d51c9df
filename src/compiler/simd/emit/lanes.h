/* The values that have been emitted. */
#ifndef HEDDLE_COMPILER_SIMD_EMIT_LANES_H
#define HEDDLE_COMPILER_SIMD_EMIT_LANES_H

#include "compiler/simd/emit/emitter.h"

struct lanes lanes_of(struct emitter *e, LLVMValueRef value);
LLVMValueRef vector_of(struct emitter *e, LLVMValueRef value);
/* Computes a dear value once if its guard fails, and not again for each use. */
void prepare_for_failed_guard(struct emitter *e, LLVMValueRef instruction);
LLVMValueRef scalar_of(struct emitter *e, LLVMValueRef uniform_value);
bool is_uniform_value(const struct emitter *e, LLVMValueRef value);
void define_lanes(struct emitter *e, LLVMValueRef value, struct lanes lanes);
void define_vector(struct emitter *e, LLVMValueRef value, LLVMValueRef vector);
void define_uniform(struct emitter *e, LLVMValueRef value, LLVMValueRef scalar);
unsigned base_count(const struct emitter *e, struct shape shape);
unsigned view_count(const struct lanes *lanes);
LLVMValueRef base_of(const struct lanes *lanes, enum view view, unsigned segment);
LLVMValueRef build_from_bases(struct emitter *e, const struct lanes *lanes);
/* Fills `types` with those of the parts that a variable needs, and returns their number. */
unsigned part_types(const struct emitter *e, struct shape shape, LLVMTypeRef type,
                    LLVMTypeRef types[MAX_PARTS]);
struct lanes_variable new_variable(struct emitter *e, struct shape shape, LLVMTypeRef type);
/* With a mask, the variable must be varying, and the other lanes keep what they have. */
void store_variable(struct emitter *e, const struct lanes_variable *variable, LLVMValueRef value,
                    LLVMValueRef mask);
/* `shape` must cover the value's own. */
struct lanes convert_lanes(struct emitter *e, LLVMValueRef value, struct shape shape);
void store_lanes(struct emitter *e, const struct lanes_variable *variable, struct lanes lanes);
struct lanes load_variable(struct emitter *e, const struct lanes_variable *variable);
void forget_variable(struct emitter *e, const struct lanes_variable *variable);

#endif

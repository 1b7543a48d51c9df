/* Fields of an array of structs. */
#ifndef HEDDLE_COMPILER_SIMD_EMIT_RECORDS_H
#define HEDDLE_COMPILER_SIMD_EMIT_RECORDS_H

#include "compiler/simd/emit/access.h"

/* All lanes must be active. */
LLVMValueRef load_field(const struct access *access);
/* Whether a scattered store is one of several that fill a record together. */
bool belongs_to_scattered_record(const struct access *access);
void emit_field_store(const struct access *access);

#endif

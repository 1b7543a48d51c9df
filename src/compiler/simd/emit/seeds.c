#include "compiler/simd/emit/seeds.h"

#include <string.h>

#include "compiler/simd/emit/lanes.h"
#include "compiler/simd/emit/vectors.h"

static struct lanes seed_lanes(struct emitter *e, const char *name)
{
    const struct geometry *geometry = e->geometry;
    struct lanes lanes = {.shape = shape_of_seed(geometry, name), .type = e->i32};
    for (unsigned segment = 0; segment < geometry->segments; segment++) {
        LLVMValueRef base = e->vector_number;
        if (strcmp(name, SEED_ROW) == 0)
            base = LLVMBuildNSWAdd(e->builder, e->first_row, const_i32(e, segment), "");
        else if (strcmp(name, SEED_COLUMN) == 0)
            base = e->first_column;
        else if (strcmp(name, SEED_BLOCK) == 0)
            base = e->extra_block;
        else if (strcmp(name, SEED_LANE) == 0)
            base = const_i32(e, (int64_t)segment * geometry->segment_lanes);
        lanes.bases[VIEW_SIGNED][segment] = lanes.bases[VIEW_UNSIGNED][segment] =
            lanes.shape.stride ? LLVMBuildZExt(e->builder, base, e->i64, "") : base;
    }
    return lanes;
}

bool emit_seed(struct emitter *e, LLVMValueRef call)
{
    if (is_seed(call))
        define_lanes(e, call, seed_lanes(e, name_of(callee_of(call))));
    return is_seed(call);
}

LLVMValueRef build_seed_vector(struct emitter *e, const char *name)
{
    struct lanes lanes = seed_lanes(e, name);
    return build_from_bases(e, &lanes);
}

#include "compiler/simd/emit/driver.h"

#include "compiler/simd/emit/arithmetic.h"
#include "compiler/simd/emit/control.h"
#include "compiler/simd/emit/lane_loop.h"
#include "compiler/simd/emit/markers.h"
#include "compiler/simd/emit/parking.h"
#include "compiler/simd/emit/seeds.h"
#include "compiler/simd/emit/slots.h"
#include "compiler/simd/emit/vectors.h"
#include "compiler/simd/passes.h"

enum { MAX_UNROLLED_PHASES = 24 };

static unsigned set_bytes(const struct emitter *e)
{
    return LLVMGetIntTypeWidth(e->lane_set) / CHAR_BIT;
}

static void place_tables(struct emitter *e, struct frame *frame)
{
    struct driver *driver = e->driver;
    uint64_t count = e->plan->divergence == BARRIERS_DIVERGENT ? 2 * phase_count(e) : 1;
    uint64_t bytes = count * e->geometry->vectors * set_bytes(e);
    driver->tables = frame_reserve(frame, bytes, set_bytes(e));
    LLVMBuildMemSet(e->builder, build_frame_address(e->builder, driver->tables), LLVMConstNull(e->i8),
                    const_i64(e, (int64_t)bytes), set_bytes(e));
    driver->bank = build_local(e, e->i32);
    LLVMBuildStore(e->builder, const_i32(e, 0), driver->bank);
}

static void count_threads(struct emitter *e)
{
    const struct geometry *geometry = e->geometry;
    struct driver *driver = e->driver;
    driver->row_length = const_i32(e, geometry->row_length);
    driver->vectors = const_i32(e, geometry->vectors);
    if (geometry->row_length)
        return;
    if (e->compilation->execution.mode != HEDDLE_KERNEL_BARE) {
        driver->row_length = LLVMGetParam(e->function, 0);
    } else {
        driver->row_length = const_i32(e, 1);
        for (unsigned dimension = 0; dimension < 3; dimension++)
            driver->row_length = LLVMBuildMul(e->builder, driver->row_length,
                                              build_block_size(e->compilation, e->builder, dimension), "");
    }
    LLVMValueRef padded = LLVMBuildAdd(e->builder, driver->row_length, const_i32(e, geometry->lanes - 1), "");
    driver->vectors = LLVMBuildUDiv(e->builder, padded, const_i32(e, geometry->lanes), "");
}

static void locate_vector(struct emitter *e)
{
    const struct geometry *geometry = e->geometry;
    LLVMValueRef in_row = e->vector_number, per_row = const_i32(e, geometry->vectors_per_row);
    e->first_row = const_i32(e, 0);
    if (geometry->rows > 1) {
        in_row = LLVMBuildURem(e->builder, e->vector_number, per_row, "");
        e->first_row = LLVMBuildNSWMul(e->builder, LLVMBuildUDiv(e->builder, e->vector_number, per_row, ""),
                                       const_i32(e, geometry->segments), "");
    }
    e->first_column = geometry->vectors_per_row == 1
                          ? const_i32(e, 0)
                          : LLVMBuildNSWMul(e->builder, in_row, const_i32(e, geometry->segment_lanes), "");
}

static LLVMValueRef limit_mask(struct emitter *e, LLVMValueRef mask, const char *seed, LLVMValueRef limit)
{
    LLVMValueRef inside = LLVMBuildICmp(e->builder, LLVMIntSLT, build_seed_vector(e, seed),
                                        build_splat(e, limit, e->geometry->lanes), "");
    return LLVMBuildAnd(e->builder, mask, inside, "");
}

/* Goes to `idle` if no lane of the vector is to run the phase. */
static LLVMValueRef starting_mask(struct emitter *e, int phase, LLVMBasicBlockRef idle)
{
    const struct geometry *geometry = e->geometry;
    if (phase > 0 && e->plan->divergence != BARRIERS_UNIFORM) {
        LLVMValueRef word = waiting_lanes(e, phase, false),
                     bits = LLVMBuildLoad2(e->builder, e->lane_set, word, "");
        LLVMBasicBlockRef busy = new_block(e);
        LLVMBuildCondBr(e->builder, LLVMBuildIsNull(e->builder, bits, ""), idle, busy);
        LLVMPositionBuilderAtEnd(e->builder, busy);
        LLVMBuildStore(e->builder, LLVMConstNull(e->lane_set), word);
        if (geometry->lanes > 1)
            return build_mask_from_bits(e, bits);
    }
    LLVMValueRef mask = LLVMConstAllOnes(wide_type(e, e->i1));
    if (geometry->row_length ? geometry->row_length % geometry->segment_lanes : geometry->lanes > 1)
        mask = limit_mask(e, mask, SEED_COLUMN, e->driver->row_length);
    if (geometry->rows % geometry->segments)
        mask = limit_mask(e, mask, SEED_ROW, const_i32(e, geometry->rows));
    return mask;
}

/* The entry's last parameter says how many blocks follow the first. */
static void emit_across_blocks(struct emitter *e, LLVMValueRef phase, const struct analysis *analysis)
{
    LLVMBuilderRef builder = e->builder;
    LLVMValueRef last = build_constant_call(builder, primitive_name(PRIMITIVE_THREAD_INDEX), e->i32, NULL);
    LLVMBasicBlockRef before = LLVMGetInsertBlock(builder), head = new_block(e), after = new_block(e);
    LLVMBuildBr(builder, head);
    LLVMPositionBuilderAtEnd(builder, head);
    e->extra_block = LLVMBuildPhi(builder, e->i32, "");
    emit_phase(e, phase, analysis);
    LLVMValueRef following = LLVMBuildNSWAdd(builder, e->extra_block, const_i32(e, 1), "");
    LLVMAddIncoming(e->extra_block, (LLVMValueRef[]){const_i32(e, 0), following},
                    (LLVMBasicBlockRef[]){before, LLVMGetInsertBlock(builder)}, 2);
    LLVMBuildCondBr(builder, LLVMBuildICmp(builder, LLVMIntSLT, e->extra_block, last, ""), head, after);
    LLVMPositionBuilderAtEnd(builder, after);
    e->compilation->object.most_extra_blocks = MAX_SPANNED_BLOCKS - 1;
}

static LLVMValueRef live_lanes(struct emitter *e, int phase)
{
    return phase > 0 && tracks_live_lanes(e)
               ? LLVMBuildLoad2(e->builder, e->lane_set, waiting_lanes(e, ANY_PHASE, false), "")
               : build_mask_bits(e, e->mask);
}

static void emit_sweep(struct emitter *e, int phase)
{
    LLVMBuilderRef builder = e->builder;
    const struct plan *plan = e->plan;
    LLVMBasicBlockRef before = LLVMGetInsertBlock(builder), head = new_block(e), step = new_block(e);
    LLVMBuildBr(builder, head);
    LLVMPositionBuilderAtEnd(builder, head);
    e->vector_number = LLVMBuildPhi(builder, e->i32, "");
    locate_vector(e);
    e->mask = starting_mask(e, phase, step);
    if (plan->resumptions[phase])
        begin_vector_with_sites(e, phase, live_lanes(e, phase), LLVMConstNull(e->lane_set));
    (e->geometry->spans_blocks ? emit_across_blocks : emit_phase)(e, plan->phases.functions[phase],
                                                                  &plan->analyses[phase]);
    end_vector_with_sites(e);
    LLVMBuildBr(builder, step);

    LLVMPositionBuilderAtEnd(builder, step);
    LLVMValueRef following = LLVMBuildNSWAdd(builder, e->vector_number, const_i32(e, 1), "");
    if (!plan->resumptions[phase])
        set_metadata(following, NEXT_VECTOR, LLVMMDNodeInContext(e->compilation->context, NULL, 0));
    LLVMAddIncoming(e->vector_number, (LLVMValueRef[]){const_i32(e, 0), following},
                    (LLVMBasicBlockRef[]){before, step}, 2);
    LLVMBasicBlockRef after = new_block(e);
    LLVMValueRef goes_on = LLVMBuildICmp(builder, LLVMIntSLT, following, e->driver->vectors, "");
    LLVMValueRef back = LLVMBuildCondBr(builder, goes_on, head, after);
    /* So many would merge into one huge block, which LLVM takes quadratic time over. */
    if (phase_count(e) > MAX_UNROLLED_PHASES)
        forbid_unrolling(back);
    LLVMPositionBuilderAtEnd(builder, after);
}

/* After the sweeps of the phases from `first` to before `end`: takes their parked lanes to where the others
 * are. */
static void emit_resumptions(struct emitter *e, int first, int end)
{
    while (first < end && !e->plan->resumptions[first])
        first++;
    if (first == end)
        return;
    struct choice choice = begin_likely(e, build_none_parked(e));
    begin_unlikely(e, &choice, NULL);
    LLVMBasicBlockRef next = new_block(e), done = new_block(e), otherwise = new_block(e);
    LLVMBuildBr(e->builder, next);
    LLVMPositionBuilderAtEnd(e->builder, next);
    struct unparked unparked = build_unpark(e, done);
    e->vector_number = unparked.vector;
    locate_vector(e);
    LLVMValueRef live = LLVMBuildOr(e->builder, unparked.lanes, unparked.still_parked, "");
    LLVMValueRef dispatch = LLVMBuildSwitch(e->builder, unparked.phase, otherwise, 1);
    e->is_resuming = true;
    for (int phase = first; phase < end; phase++) {
        if (!e->plan->resumptions[phase])
            continue;
        LLVMBasicBlockRef start = phase == first ? otherwise : new_block(e);
        if (phase != first)
            LLVMAddCase(dispatch, const_i32(e, phase), start);
        LLVMPositionBuilderAtEnd(e->builder, start);
        e->mask = e->geometry->lanes > 1 ? build_mask_from_bits(e, unparked.lanes)
                                         : LLVMConstAllOnes(wide_type(e, e->i1));
        begin_vector_with_sites(e, phase, live, unparked.still_parked);
        emit_phase(e, e->plan->resumptions[phase], &e->plan->resumed_analyses[phase]);
        end_vector_with_sites(e);
        LLVMBuildBr(e->builder, next);
    }
    e->is_resuming = false;
    LLVMPositionBuilderAtEnd(e->builder, done);
    end_choice(e, &choice, NULL);
}

/* Each phase is followed by the one phase that its threads wait for. */
static void emit_in_step(struct emitter *e, LLVMBasicBlockRef finish)
{
    LLVMValueRef *phases = e->plan->phases.functions;
    LLVMBasicBlockRef *starts = zeroed_array(0, sizeof *starts);
    for_each_item (phase, phases)
        arrput(starts, *phase ? new_block(e) : NULL);
    LLVMBuildBr(e->builder, starts[0]);
    for (int phase = 0; phase < arrlen(phases); phase++) {
        if (!phases[phase])
            continue;
        LLVMPositionBuilderAtEnd(e->builder, starts[phase]);
        LLVMBuildStore(e->builder, const_i32(e, FINISHED), e->driver->next_phase);
        emit_sweep(e, phase);
        emit_resumptions(e, phase, phase + 1);
        advance_common_slots(e);
        LLVMValueRef choice = LLVMBuildSwitch(
            e->builder, LLVMBuildLoad2(e->builder, e->i32, e->driver->next_phase, ""), finish, 1);
        for_each_instruction_in (instruction, phases[phase]) {
            int next = phase_awaited_by(instruction);
            if (next >= 0)
                LLVMAddCase(choice, const_i32(e, next), starts[next]);
        }
    }
    arrfree(starts);
}

/* Each round takes every thread past one barrier, whichever it waits at. */
static void emit_in_rounds(struct emitter *e, LLVMBasicBlockRef finish)
{
    LLVMBuilderRef builder = e->builder;
    const struct driver *driver = e->driver;
    LLVMBuildStore(builder, const_i32(e, FINISHED), driver->next_phase);
    emit_sweep(e, 0);
    emit_resumptions(e, 0, 1);
    LLVMBasicBlockRef test = new_block(e), round = new_block(e);
    LLVMBuildBr(builder, test);
    LLVMPositionBuilderAtEnd(builder, test);
    LLVMBuildCondBr(builder,
                    LLVMBuildIsNull(builder, LLVMBuildLoad2(builder, e->i32, driver->next_phase, ""), ""),
                    finish, round);
    LLVMPositionBuilderAtEnd(builder, round);
    LLVMBuildStore(builder, const_i32(e, FINISHED), driver->next_phase);
    LLVMBuildStore(
        builder,
        LLVMBuildXor(builder, LLVMBuildLoad2(builder, e->i32, driver->bank, ""), const_i32(e, 1), ""),
        driver->bank);
    if (tracks_live_lanes(e)) {
        e->vector_number = const_i32(e, 0);
        LLVMBuildMemSet(builder, waiting_lanes(e, ANY_PHASE, true), LLVMConstNull(e->i8),
                        const_i64(e, (int64_t)e->geometry->vectors * set_bytes(e)), set_bytes(e));
    }
    for (int phase = 1; phase < phase_count(e); phase++)
        if (e->plan->phases.functions[phase])
            emit_sweep(e, phase);
    emit_resumptions(e, 1, (int)phase_count(e));
    LLVMBuildBr(builder, test);
}

void emit_region(struct compilation *compilation, LLVMValueRef region, const struct plan *plan,
                 struct frame *frame, int64_t thread_word)
{
    LLVMContextRef context = compilation->context;
    struct driver driver = {0};
    struct emitter emitter = {
        .compilation = compilation,
        .builder = LLVMCreateBuilderInContext(context),
        .function = region,
        .geometry = &plan->geometry,
        .plan = plan,
        .driver = &driver,
        .widen = widen,
        .frame = frame,
        .i1 = LLVMInt1TypeInContext(context),
        .i8 = LLVMInt8TypeInContext(context),
        .i32 = LLVMInt32TypeInContext(context),
        .i64 = LLVMInt64TypeInContext(context),
    };
    struct emitter *e = &emitter;
    e->lane_set = plan->geometry.lanes > LLVMGetIntTypeWidth(e->i32) ? e->i64 : e->i32;
    LLVMBasicBlockRef locals = new_block(e), start = new_block(e), finish = new_block(e);
    LLVMSetCurrentDebugLocation2(e->builder, location_for(NULL, region));
    LLVMPositionBuilderAtEnd(e->builder, locals);
    LLVMBuildBr(e->builder, start);
    LLVMPositionBuilderAtEnd(e->builder, start);
    if (thread_word >= 0)
        e->thread_word = build_frame_address(e->builder, (uint64_t)thread_word);
    count_threads(e);
    driver.next_phase = build_local(e, e->i32);
    place_slots(e);
    prepare_parking(e);
    if (plan->divergence != BARRIERS_UNIFORM)
        place_tables(e, frame);
    if (plan->divergence == BARRIERS_DIVERGENT)
        emit_in_rounds(e, finish);
    else
        emit_in_step(e, finish);
    LLVMPositionBuilderAtEnd(e->builder, finish);
    if (e->thread_word)
        LLVMBuildStore(e->builder, const_i32(e, 0), e->thread_word);
    LLVMBuildRetVoid(e->builder);
    free_slots(e);
    free_scratch(e);
    LLVMDisposeBuilder(e->builder);
}

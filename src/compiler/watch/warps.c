/* For `heddle profile --gpu`, the lanes of a warp meet at each access and each line of the program's own
 * code, and the runtime counts what they do there. */
#include <llvm-c/DebugInfo.h>
#include <string.h>
#include <sys/param.h>

#include "abi/counts.h"
#include "compiler/check/hooks.h"
#include "compiler/passes.h"
#include "compiler/support/call_graph.h"
#include "compiler/support/debug_info.h"
#include "compiler/support/primitives.h"
#include "compiler/support/symbols.h"

enum { OPERAND_LINE = 1, UNNUMBERED = 0, NO_LINE = INT32_MAX };
/* A GPU moves at most 16 bytes for a lane at once, and makes a loop of a long copy. */
enum { WIDEST_ACCESS = 16, LONGEST_COPY = 256, CONSTANT_SPACE = 4 };

static void emit_meeting(struct compilation *compilation, unsigned line, enum heddle_warp_action action,
                         LLVMValueRef address, uint64_t bytes)
{
    emit_call_to(compilation, primitive_name(PRIMITIVE_COUNT_WARP), compilation->void_type,
                 VALUES(emit_i32(compilation, 0), emit_i32(compilation, line), emit_i32(compilation, action),
                        address ? address : LLVMConstNull(compilation->pointer),
                        emit_i32(compilation, bytes)));
}

/* Registers, local memory and the constant cache, which also holds a kernel's arguments, are not counted. */
static bool is_counted(const struct compilation *compilation, LLVMValueRef address)
{
    LLVMValueRef base = place_of(compilation, address).base;
    if (LLVMIsAAllocaInst(base) || LLVMGetPointerAddressSpace(LLVMTypeOf(base)) == CONSTANT_SPACE ||
        bytes_of_variable(compilation, base))
        return false;
    LLVMValueRef function = LLVMIsAArgument(base) ? LLVMGetParamParent(base) : NULL;
    for (unsigned i = 0; function && i < LLVMCountParams(function); i++)
        if (LLVMGetParam(function, i) == base && type_passed_by_value(function, i))
            return false;
    return true;
}

static bool watch_access(struct compilation *compilation, enum heddle_warp_action action,
                         LLVMValueRef address, uint64_t bytes, uint64_t alignment)
{
    if (bytes == 0 || bytes > LONGEST_COPY || !is_counted(compilation, address))
        return false;
    address = LLVMBuildPointerCast(compilation->builder, address, compilation->pointer, "");
    for (uint64_t done = 0, width = MIN(MAX(alignment, 1), WIDEST_ACCESS); done < bytes; done += width) {
        while (width > bytes - done)
            width /= 2;
        emit_meeting(compilation, UNNUMBERED, action, emit_offset(compilation, address, done), width);
    }
    return true;
}

static bool watch_copied(struct compilation *compilation, LLVMValueRef call, unsigned operand)
{
    LLVMValueRef bytes = LLVMIsAConstantInt(LLVMGetOperand(call, 2));
    LLVMAttributeRef alignment = LLVMGetCallSiteEnumAttribute(call, operand + 1, attribute_kind("align"));
    return bytes && watch_access(compilation, HEDDLE_WARP_ACCESSES, LLVMGetOperand(call, operand),
                                 LLVMConstIntGetZExtValue(bytes),
                                 alignment ? LLVMGetEnumAttributeValue(alignment) : 1);
}

/* Returns whether it is an access that counts. */
static bool watch_instruction(struct compilation *compilation, LLVMValueRef instruction)
{
    if (LLVMIsAMemIntrinsic(instruction)) {
        bool reads = !LLVMIsAMemSetInst(instruction) && watch_copied(compilation, instruction, 1);
        return watch_copied(compilation, instruction, 0) || reads;
    }
    bool is_store = LLVMIsAStoreInst(instruction),
         updates = LLVMIsAAtomicRMWInst(instruction) || LLVMIsAAtomicCmpXchgInst(instruction);
    if (!is_store && !updates && !LLVMIsALoadInst(instruction))
        return false;
    LLVMValueRef value = is_store || updates ? LLVMGetOperand(instruction, updates) : instruction;
    return watch_access(compilation, updates ? HEDDLE_WARP_UPDATES : HEDDLE_WARP_ACCESSES,
                        LLVMGetOperand(instruction, is_store),
                        LLVMStoreSizeOfType(compilation->layout, LLVMTypeOf(value)),
                        LLVMGetAlignment(instruction));
}

static bool is_work(LLVMValueRef instruction)
{
    return LLVMGetDebugLocLine(instruction) && !LLVMIsAPHINode(instruction) &&
           !calls_prefix(instruction, "llvm.lifetime.") &&
           !(LLVMIsABranchInst(instruction) && !LLVMIsConditional(instruction));
}

/* Every block gets a meeting, so that lanes that skip a branch wait for the others. */
static void watch_block(struct compilation *compilation, LLVMBasicBlockRef block, bool is_own)
{
    unsigned line = 0;
    bool has_met = false;
    for_each_instruction (instruction, block) {
        if (LLVMIsAPHINode(instruction) || LLVMIsAAllocaInst(instruction))
            continue;
        emit_before(compilation, instruction);
        bool is_new_line = is_own && is_work(instruction) && LLVMGetDebugLocLine(instruction) != line;
        if (is_new_line) {
            line = LLVMGetDebugLocLine(instruction);
            emit_meeting(compilation, UNNUMBERED, HEDDLE_WARP_PASSES, NULL, 0);
        }
        has_met |= watch_instruction(compilation, instruction) || is_new_line;
    }
    if (is_own && !has_met)
        emit_meeting(compilation, NO_LINE, HEDDLE_WARP_PASSES, NULL, 0);
}

void watch_warps(struct compilation *compilation)
{
    if (!compilation->request->counts_warps)
        return;
    for_each_function (function, compilation->module) {
        if (LLVMIsDeclaration(function) || function == compilation->root ||
            has_attribute(function, FUNCTION_ITSELF, BARE_KERNEL_ATTRIBUTE))
            continue;
        /* That shows where pointers come from. */
        remove_attribute(function, FUNCTION_ITSELF, "optnone");
        run_llvm_passes(compilation, function, "sroa<preserve-cfg>");
        LLVMMetadataRef place = LLVMGetSubprogram(function)
                                    ? LLVMDIBuilderCreateDebugLocation(compilation->context, 0, 0,
                                                                       LLVMGetSubprogram(function), NULL)
                                    : NULL;
        for_each_block (block, function)
            watch_block(compilation, block, place && !is_in_system_header(place));
    }
}

/* The innermost place that is the program's own, or else the innermost. From malloc; null if there is none.
 */
static char *line_to_blame(LLVMValueRef call)
{
    LLVMMetadataRef chosen = NULL;
    for (LLVMMetadataRef place = LLVMInstructionGetDebugLoc(call); place;
         place = LLVMDILocationGetInlinedAt(place))
        if (LLVMDILocationGetLine(place) &&
            (!chosen || (is_in_system_header(chosen) && !is_in_system_header(place))))
            chosen = place;
    if (!chosen)
        return NULL;
    char *path = path_of_file(LLVMDIScopeGetFile(LLVMDILocationGetScope(chosen)));
    char *line = format_text("%s:%u", path, LLVMDILocationGetLine(chosen));
    free(path);
    return line;
}

/* By now all that leads to a meeting has been inlined. */
void number_counted_lines(struct compilation *compilation)
{
    struct {
        char *key;
        unsigned value;
    } *numbers = NULL;
    sh_new_strdup(numbers);
    LLVMValueRef *calls = calls_named(compilation->module, primitive_name(PRIMITIVE_COUNT_WARP));
    for_each_item (call, calls) {
        char *line = LLVMIsNull(LLVMGetOperand(*call, OPERAND_LINE)) ? line_to_blame(*call) : NULL;
        if (line && shgeti(numbers, line) < 0) {
            shput(numbers, line, arrlen(compilation->object.counted_lines));
            arrput(compilation->object.counted_lines,
                   LLVMConstStringInContext2(compilation->context, line, strlen(line), false));
        }
        LLVMSetOperand(*call, OPERAND_LINE, emit_i32(compilation, line ? shget(numbers, line) : NO_LINE));
        free(line);
    }
    arrfree(calls);
    shfree(numbers);
}

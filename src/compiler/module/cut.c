/* Writes the file that abi/cut.h describes. */
#include "abi/cut.h"

#include <errno.h>
#include <llvm-c/BitWriter.h>
#include <string.h>
#include <sys/param.h>

#define XXH_INLINE_ALL
#include <xxhash.h>

#include "compiler/module/slice.h"
#include "compiler/module/slice_lines.h"
#include "compiler/passes.h"
#include "compiler/support/emit.h"
#include "compiler/support/symbols.h"

/* The slices of one cut may be this many times as large as the module, and this much more. So reading the
 * module again for each cut takes a small part of the time. */
enum { GROWTH_LIMIT = 4, EXTRA_BYTES = 2 << 20 };

struct cutter {
    struct compilation *compilation;
    char *file; /* an stb_ds array */
    struct {
        XXH128_hash_t key;
        uint64_t value;
    } *repeats;
};

static void append(struct cutter *cutter, const void *content, size_t bytes)
{
    size_t room = roundup(bytes, HEDDLE_CUT_ALIGNMENT);
    if (bytes > 0)
        memcpy(memset(arraddnptr(cutter->file, room), 0, room), content, bytes);
}

static char *name_of_copy(LLVMValueRef global, const void *kernel)
{
    if (LLVMIsDeclaration(global) || starts_with(name_of(global), DEVICE_VARIABLE_PREFIX))
        return format_text("%s", name_of(global));
    return name_in_slice(name_of(global),
                         LLVMGetLinkage(global) == LLVMPrivateLinkage && !is_shared_variable(global) &&
                             LLVMIsAGlobalVariable(global),
                         kernel);
}

static LLVMModuleRef make_slice(const struct compilation *compilation, const struct kernel *kernel,
                                enum places places, struct real_places *real)
{
    /* The checker names variables, by their debug information. */
    bool is_debugged = compilation->request->debug &&
                       has_attribute(kernel->function, FUNCTION_ITSELF, DEBUGGED_ATTRIBUTE),
         copies_debug_info = compilation->request->check || is_debugged;
    places = copies_debug_info ? PLACES_EXACT : places;
    struct kernel_name name = parse_kernel_name(name_of(kernel->function));
    unsigned real_line = name.line;
    name.line = line_in_slice(places, real_line);
    LLVMModuleRef slice = copy_slice(kernel->function, copies_debug_info, name_of_copy, &name);
    *real = copies_debug_info ? (struct real_places){0} : make_line_tables(places, slice, &name, real_line);
    if (real->overflows) {
        LLVMDisposeModule(slice);
        arrfree(real->lines);
        arrfree(real->folders);
        return make_slice(compilation, kernel, PLACES_EXACT, real);
    }
    set_number(slice, LANGUAGE_METADATA, compilation->language);
    if (is_cuda_or_hip(compilation))
        set_number(slice, WARP_SIZE_METADATA, compilation->warp_size);
    if (is_debugged)
        set_number(slice, DEBUGGED_METADATA, 1);
    set_number(slice, KERNEL_MODE_METADATA, kernel->mode);
    return slice;
}

static void add_slice(struct cutter *cutter, const struct kernel *kernel)
{
    struct real_places real;
    LLVMModuleRef slice =
        make_slice(cutter->compilation, kernel, cutter->compilation->request->places, &real);
    LLVMMemoryBufferRef buffer = LLVMWriteBitcodeToMemoryBuffer(slice);
    const char *bitcode = LLVMGetBufferStart(buffer), *name = name_of(LLVMGetFirstFunction(slice));
    size_t bytes = LLVMGetBufferSize(buffer);
    /* Like kernels at two places need an object each, or a profiler could not tell them apart. */
    XXH128_hash_t hash = XXH3_128bits(bitcode, bytes);
    uint64_t earlier = hmget(cutter->repeats, hash);
    hmput(cutter->repeats, hash, earlier + 1);
    const struct heddle_slice_head head = {{hash.low64 + earlier, hash.high64},
                                           arrlen(real.lines),
                                           arrlen(real.folders),
                                           strlen(name) + 1,
                                           bytes};
    append(cutter, &head, sizeof head);
    append(cutter, real.lines, head.line_count * sizeof *real.lines);
    append(cutter, real.folders, head.folder_bytes);
    append(cutter, name, head.name_bytes);
    append(cutter, bitcode, bytes);
    LLVMDisposeMemoryBuffer(buffer);
    LLVMDisposeModule(slice);
    arrfree(real.lines);
    arrfree(real.folders);
}

static void save(const char *path, const char *file)
{
    FILE *stream = fopen(path, "wb");
    bool is_written = stream && fwrite(file, arrlen(file), 1, stream) == 1;
    if (!stream || fclose(stream) != 0 || !is_written)
        compiler_fail("the compiler cannot write %s (%s).", path, strerror(errno));
}

void write_cut(struct compilation *compilation)
{
    struct cutter cutter = {.compilation = compilation};
    const struct whole_module *whole = compilation->whole;
    struct heddle_cut_header header = {arrlen(whole->manifest),
                                       .first_kernel = compilation->request->first_kernel};
    append(&cutter, &header, sizeof header);
    append(&cutter, whole->manifest, header.manifest_bytes);
    prepare_for_slices(compilation->module);
    uint64_t limit = arrlenu(cutter.file) + GROWTH_LIMIT * whole->bitcode_bytes + EXTRA_BYTES;
    for (uint64_t i = header.first_kernel; i < arrlenu(whole->kernels) && arrlenu(cutter.file) < limit; i++) {
        add_slice(&cutter, &whole->kernels[i]);
        header.slice_count++;
    }
    memcpy(cutter.file, &header, sizeof header);
    save(compilation->request->output, cutter.file);
    arrfree(cutter.file);
    hmfree(cutter.repeats);
}

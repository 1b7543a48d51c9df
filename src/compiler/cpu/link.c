/* Generates the machine code, and has the linker make a shared object of it. */
#include <errno.h>
#include <llvm-c/Support.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "compiler/cpu/machine_repairs.h"
#include "compiler/cpu/placement_sites.h"
#include "compiler/passes.h"

/* Not left to lld, which takes a '%' in a path for a letter of its own choice, and ignores a failed write to
 * its standard output. */
static void save(int result, const char *path)
{
    size_t bytes = (size_t)lseek(result, 0, SEEK_END);
    void *content = mmap(NULL, bytes, PROT_READ, MAP_PRIVATE, result, 0);
    FILE *file = content == MAP_FAILED ? NULL : fopen(path, "wb");
    bool is_written =
        file && fwrite(content, bytes, 1, file) == 1 && write_placement_sites(content, bytes, file);
    if (!file || fclose(file) != 0 || !is_written)
        compiler_fail("the compiler cannot write %s (%s).", path, strerror(errno));
    munmap(content, bytes);
}

/* Strength reduction gives each address in a loop a counter of its own. Vector code has an address for each
 * segment, and these counters would spill. */
static void forgo_strength_reduction(void)
{
    LLVMParseCommandLineOptions(2, (const char *const[]){"heddle-compile", "-disable-lsr"}, NULL);
}

void emit_object(struct compilation *compilation)
{
    if (!compilation->object.linker.process)
        compilation->object.linker = linker_start(compilation->target);
    if (compilation->object.is_all_vector_code)
        forgo_strength_reduction();
    if (compilation->target->has_mask_registers)
        add_machine_repairs((struct machine_repairs){!is_skipped(compilation, "refuse_doubtful_tables"),
                                                     !is_skipped(compilation, "keep_zeros_of_masks"),
                                                     !is_skipped(compilation, "keep_masks_of_signs")});
    LLVMMemoryBufferRef object;
    char *problem;
    if (LLVMTargetMachineEmitToMemoryBuffer(compilation->machine, compilation->module, LLVMObjectFile,
                                            &problem, &object))
        compiler_fail("LLVM generates no code for it (%s).", problem);
    int result =
        linker_finish(&compilation->object.linker, LLVMGetBufferStart(object), LLVMGetBufferSize(object));
    save(result, compilation->request->output);
    LLVMDisposeMemoryBuffer(object);
    close(result);
}

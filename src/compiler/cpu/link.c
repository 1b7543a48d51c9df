/* Generates the machine code, and has the linker make a shared object of it. */
#include <errno.h>
#include <llvm-c/Support.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include "compiler/cpu/machine_repairs.h"
#include "compiler/cpu/placement_sites.h"
#include "compiler/passes.h"

enum { MESSAGE_BYTES = 400 };

/* It leaves nothing behind, and the linker inherits it. */
static int open_file_in_memory(void)
{
    int file = memfd_create("heddle-compile", 0);
    if (file < 0)
        compiler_fail("the compiler cannot make a temporary file (%s).", strerror(errno));
    return file;
}

static void run_linker(const char *object, int result)
{
    const char *const command[] = {
        HEDDLE_LINKER,           "-shared",     "-z", "defs", "-z",   "now",
        "--eh-frame-hdr",        "--threads=1", "-o", "-",    object, "--as-needed",
        HEDDLE_KERNEL_LIBRARIES, NULL};
    int transcript = open_file_in_memory();
    posix_spawn_file_actions_t files;
    posix_spawn_file_actions_init(&files);
    posix_spawn_file_actions_adddup2(&files, result, STDOUT_FILENO);
    posix_spawn_file_actions_adddup2(&files, transcript, STDERR_FILENO);
    pid_t linker;
    int failure = posix_spawn(&linker, command[0], &files, NULL, (char *const *)command, environ);
    posix_spawn_file_actions_destroy(&files);
    if (failure)
        compiler_fail("the linker %s does not start (%s). Install it.", command[0], strerror(failure));
    int status;
    if (TEMP_FAILURE_RETRY(waitpid(linker, &status, 0)) < 0 || status != 0) {
        char message[MESSAGE_BYTES] = "";
        if (pread(transcript, message, sizeof message - 1, 0) <= 0)
            compiler_fail("the linker ended without a word. Check that the machine has memory to spare.");
        compiler_fail("it does not link (%.*s).", (int)strcspn(message, "\n"), message);
    }
    close(transcript);
}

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
    if (compilation->object.is_all_vector_code)
        forgo_strength_reduction();
    if (compilation->target->has_mask_registers)
        add_machine_repairs((struct machine_repairs){!is_skipped(compilation, "refuse_doubtful_tables"),
                                                     !is_skipped(compilation, "keep_zeros_of_masks"),
                                                     !is_skipped(compilation, "keep_masks_of_signs")});
    int object = open_file_in_memory(), result = open_file_in_memory();
    char *path = format_text("/proc/self/fd/%d", object), *problem;
    if (LLVMTargetMachineEmitToFile(compilation->machine, compilation->module, path, LLVMObjectFile,
                                    &problem))
        compiler_fail("LLVM generates no code for it (%s).", problem);
    run_linker(path, result);
    save(result, compilation->request->output);
    free(path);
    close(object);
    close(result);
}

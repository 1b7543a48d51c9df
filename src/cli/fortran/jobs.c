#include "cli/fortran/jobs.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/bounds.h"
#include "cli/commands.h"
#include "cli/coverage.h"
#include "cli/fortran/repairs.h"
#include "runtime/tool.h"

#define DEVICE_TRIPLE "nvptx64-nvidia-cuda"

static const char *const actions[] = {"-emit-obj", "-S", "-emit-llvm", "-emit-llvm-bc"};

/* An option's name, or the start of it. A space at the end stands for a value in the next word. */
static const char *const of_host_only[] = {"-triple ",
                                           "-target-cpu ",
                                           "-tune-cpu ",
                                           "-target-feature ",
                                           "-O",
                                           "-debug-info-kind",
                                           "-dwarf-",
                                           "-split-dwarf-file ",
                                           "-split-dwarf-output ",
                                           "-pic-is-pie",
                                           "-vectorize-",
                                           "-fveclib",
                                           "-mcmodel",
                                           "-mlarge-data",
                                           "-mprefer-vector",
                                           "-mabi",
                                           "-flto",
                                           "-ffat-lto",
                                           "-fpass-plugin",
                                           "-fprofile",
                                           "-opt-record-file ",
                                           "-opt-record-format ",
                                           "-R",
                                           "-save-temps",
                                           "-Werror",
                                           "-fstack-arrays",
                                           "-finstrument"};

static struct tool_outcome run_quietly(const struct fortran_build *build, struct command_line *job)
{
    if (build->is_verbose) {
        char *text = line_as_text(job);
        for (char *end = text; (end = strstr(end, "\"\n"));)
            *++end = ' ';
        fprintf(stderr, " %s\n", text);
        free(text);
    }
    line_add(job, NULL);
    struct tool_outcome outcome;
    struct heddle_error error;
    if (!tool_run(job->words, NULL, NULL, &outcome, &error))
        heddle_die("%s", error.message);
    return outcome;
}

/* flang follows the line that names a missing feature with a dump of its own state, or with a request for a
 * report. */
static void explain_missing_feature(const char *printed)
{
    static const char words[] = "not yet implemented: ";
    const char *found = strstr(printed, words);
    if (!found)
        return;
    const char *line = found, *feature = found + strlen(words);
    while (line > printed && line[-1] != '\n')
        line--;
    refuse(format_or_die("%.*s", (int)(found - line), line),
           format_or_die("cannot compile this yet: %.*s", (int)strcspn(feature, "\n"), feature));
}

/* The version is our choice, so the user can do nothing about that warning. */
static void show(const char *printed)
{
    static const char noise[] = "warning: OpenMP support for version ";
    for (size_t length; *printed; printed += length) {
        length = strcspn(printed, "\n") + (strchr(printed, '\n') != NULL);
        if (strncmp(printed, noise, strlen(noise)) != 0)
            fprintf(stderr, "%.*s", (int)length, printed);
    }
}

static void judge(struct tool_outcome outcome, bool shows_warnings)
{
    if (outcome.status)
        explain_missing_feature(outcome.printed);
    if (outcome.status || shows_warnings)
        show(outcome.printed);
    if (outcome.status)
        exit(outcome.status > 0 && outcome.status < STATUS_SIGNAL ? outcome.status : EXIT_FAILURE);
    free(outcome.printed);
}

static void run_step(const struct fortran_build *build, struct command_line *job, bool shows_warnings)
{
    judge(run_quietly(build, job), shows_warnings);
}

void run_job(const struct fortran_build *build, struct command_line *job)
{
    run_step(build, job, true);
}

static const char *action_of(const struct command_line *job)
{
    for (size_t i = 0; i < COUNT_OF(actions); i++)
        if (line_has(job, actions[i]))
            return actions[i];
    return NULL;
}

/* Such a job ends with "-o OUTPUT -x LANGUAGE INPUT". */
enum { LAST_WORDS = 5 };

static const char *output_of(const struct command_line *job)
{
    return job->words[job->count - LAST_WORDS + 1];
}

bool compiles_fortran(const struct command_line *job)
{
    return job->count > LAST_WORDS && strcmp(job->words[1], "-fc1") == 0 && action_of(job) &&
           strcmp(job->words[job->count - LAST_WORDS], "-o") == 0 &&
           strncmp(job->words[job->count - 2], "f95", strlen("f95")) == 0;
}

/* How many words it has, or 0 if the device takes it too. */
static size_t length_if_for_host(const char *word)
{
    for (size_t i = 0; i < COUNT_OF(of_host_only); i++) {
        size_t length = strcspn(of_host_only[i], " ");
        if (strncmp(word, of_host_only[i], length) == 0)
            return 1 + (of_host_only[i][length] == ' ');
    }
    return 0;
}

/* One source on its way through flang. */
struct unit {
    const struct fortran_build *build;
    const struct command_line *job;
    const char *language, *source;
    bool concerns_device, has_private_on_target;
};

/* flang has `private` and `firstprivate` on `target`, but only under this option. */
static void add_privatization(const struct unit *unit, struct command_line *line)
{
    if (unit->has_private_on_target)
        LINE_ADD(line, "-mmlir", "--enable-delayed-privatization-staging");
}

static const char *temporary(const struct unit *unit, const char *name)
{
    return format_or_die("%s/%s", unit->build->folder, name);
}

static struct command_line for_host(const struct unit *unit, const char *action)
{
    struct command_line line = {0};
    for (size_t i = 0; i < unit->job->count - LAST_WORDS; i++)
        line_add(&line,
                 strcmp(unit->job->words[i], action_of(unit->job)) == 0 ? action : unit->job->words[i]);
    line_add(&line, "--offload-targets=" DEVICE_TRIPLE);
    /* Without lines, flang does not tell the runtime where a directive is. */
    bool has_lines = false;
    for (size_t i = 0; i < line.count; i++)
        has_lines |= strncmp(line.words[i], "-debug-info-kind", strlen("-debug-info-kind")) == 0;
    if (!has_lines && (unit->concerns_device || unit->build->has_coverage))
        line_add(&line, "-debug-info-kind=line-tables-only");
    add_privatization(unit, &line);
    return line;
}

/* As for C: with full information, and no optimization. */
static bool is_for_debugger(const struct command_line *job)
{
    for (size_t i = 0; i < job->count; i++)
        if (strncmp(job->words[i], "-O", 2) == 0 && strcmp(job->words[i], "-O0") != 0)
            return false;
    return line_has(job, "-debug-info-kind=standalone");
}

/* At -O2 flang expands the intrinsics on arrays. Only the host's run may write the modules that other files
 * read. */
static struct command_line for_device(const struct unit *unit, const char *action)
{
    struct command_line line = {0};
    for (size_t i = 0, length; i < unit->job->count - LAST_WORDS; i += length ? length : 1) {
        const char *word = unit->job->words[i];
        length = strcmp(word, action_of(unit->job)) == 0 ? 1 : length_if_for_host(word);
        if (!length)
            line_add(&line, strcmp(word, "-module-dir") == 0 || strcmp(word, "-J") == 0 ? "-I" : word);
    }
    LINE_ADD(&line, action, "-triple", DEVICE_TRIPLE, "-target-cpu", "sm_80", "-target-feature", "+ptx80",
             "-nogpulib", "-O2",
             is_for_debugger(unit->job) ? "-debug-info-kind=standalone" : "-debug-info-kind=line-tables-only",
             "-module-dir", unit->build->folder, "-fopenmp-is-target-device", "-fopenmp-host-ir-file-path",
             temporary(unit, "host.bc"));
    /* flang cannot call a function that takes a complex number on this target. */
    LINE_ADD(&line, "-complex-range=improved", "-mllvm", "--force-mlir-complex");
    add_privatization(unit, &line);
    return line;
}

static struct command_line lower(struct unit *unit, bool is_for_host)
{
    const char *path = temporary(unit, "lowered.mlir");
    struct command_line line = (is_for_host ? for_host : for_device)(unit, "-emit-hlfir");
    LINE_ADD(&line, "-mmlir", "--mlir-print-op-generic", "-mmlir", "--mlir-print-debuginfo", "-mmlir",
             "--mlir-print-local-scope", "-o", path, "-x", unit->language, unit->source);
    struct tool_outcome outcome = run_quietly(unit->build, &line);
    if (outcome.status && !unit->has_private_on_target && strstr(outcome.printed, "PRIVATE in TARGET")) {
        unit->has_private_on_target = true;
        free(outcome.printed);
        return lower(unit, is_for_host);
    }
    /* After some errors, as for a step in a section, flang goes on as if nothing had happened. */
    if (!outcome.status && strstr(outcome.printed, "error: loc("))
        outcome.status = EXIT_FAILURE;
    judge(outcome, is_for_host);
    return read_hlfir(path);
}

/* The file's name becomes that of the unit in the debug information. */
static const char *save(const struct unit *unit, const struct command_line *hlfir)
{
    const char *path = temporary(unit, basename(unit->source));
    write_hlfir(hlfir, path);
    return path;
}

static void finish_host(const struct unit *unit, struct command_line line, const char *language,
                        const char *input)
{
    if (unit->build->checks_host)
        line_add(&line, format_or_die("-fpass-plugin=%s/heddle-host-pass.so", private_folder()));
    LINE_ADD(&line, "-o", output_of(unit->job), "-x", language, input);
    run_step(unit->build, &line, false);
}

/* gcov's files have the names that clang would give them. */
static const char *stem_of_arcs(const struct unit *unit)
{
    const char *object = output_of(unit->job), *folder = unit->build->folder;
    bool is_linked = strncmp(object, folder, strlen(folder)) == 0;
    return stem_for_arcs(
        is_linked ? format_or_die("%s-%s.o", unit->build->program, without_ending(basename(unit->source)))
                  : object);
}

/* Returns the path of the result. */
static const char *rewrite(const struct unit *unit, const char *input, bool is_for_host)
{
    const char *output = temporary(unit, is_for_host ? "rewritten.bc" : "device.bc");
    struct command_line line = {0};
    LINE_ADD(&line, format_or_die("%s/heddle-compile", private_folder()), "fortran", input, output);
    if (is_for_host && unit->build->has_coverage)
        LINE_ADD(&line, "--arcs", stem_of_arcs(unit));
    if (!is_for_host && is_for_debugger(unit->job))
        line_add(&line, "--debug");
    run_step(unit->build, &line, true);
    return output;
}

static void emit_host_code(const struct unit *unit, const char *language, const char *input)
{
    struct command_line line = for_host(unit, "-emit-llvm-bc");
    /* Lines are counted before LLVM moves them. */
    if (unit->build->has_coverage)
        line_add(&line, "-O0");
    LINE_ADD(&line, "-o", temporary(unit, "host.bc"), "-x", language, input);
    run_step(unit->build, &line, false);
}

static void compile_host(const struct unit *unit, struct command_line *hlfir, bool device_prints)
{
    bool is_repaired = repair_for_both(hlfir);
    is_repaired |= wait_in_place_of_dependences(hlfir);
    separate_lines(hlfir);
    is_repaired |= restore_extents(hlfir);
    is_repaired |= split_updates(hlfir);
    is_repaired |= device_prints && flush_around_regions(hlfir);
    emit_host_code(unit, is_repaired ? "fir" : unit->language,
                   is_repaired ? save(unit, hlfir) : unit->source);
}

/* Returns the path of what the host's object is to embed. */
static const char *compile_device(const struct unit *unit, struct command_line *hlfir)
{
    const char *raw = temporary(unit, "raw.bc"), *image = temporary(unit, "image");
    refuse_copies_in_tasks(hlfir);
    repair_for_both(hlfir);
    separate_lines(hlfir);
    add_marks(hlfir);
    struct command_line flang = for_device(unit, "-emit-llvm-bc"), pack = {0};
    /* The kernel compiler wants the code before LLVM's passes, and flang has no other way to turn those off.
     */
    LINE_ADD(&flang, "-mllvm", "-opt-bisect-limit=0", "-mllvm", "-opt-bisect-verbose=false", "-mllvm",
             "-openmp-opt-disable", "-o", raw, "-x", "fir", save(unit, hlfir));
    run_step(unit->build, &flang, false);
    /* gcov leaves out inlined lines, and the rewriting inlines the bodies of loops. */
    if (unit->build->has_coverage) {
        struct command_line cover = command_to_cover(raw, temporary(unit, "counters.bc"));
        LINE_ADD(&cover, "--arcs", format_or_die("%s.device", stem_of_arcs(unit)));
        run_step(unit->build, &cover, true);
    }
    LINE_ADD(&pack, HEDDLE_LLVM_PREFIX "/bin/llvm-offload-binary", "-o", image,
             format_or_die("--image=file=%s,triple=" DEVICE_TRIPLE ",arch=sm_80,kind=openmp,feature=+ptx80",
                           rewrite(unit, raw, false)));
    run_step(unit->build, &pack, true);
    return image;
}

void compile_fortran(const struct fortran_build *build, const struct command_line *job)
{
    struct unit unit = {.build = build,
                        .job = job,
                        .language = job->words[job->count - 2],
                        .source = job->words[job->count - 1]};
    struct command_line host = lower(&unit, true);
    unit.concerns_device = hlfir_has(&host, "\"omp.target") || hlfir_has(&host, "omp.declare_target");
    struct command_line last = for_host(&unit, action_of(job));
    if (unit.concerns_device) {
        /* flang wants the file to be there, but reads it only when it makes code. */
        write_hlfir(&(struct command_line){0}, temporary(&unit, "host.bc"));
        struct command_line device = lower(&unit, false);
        compile_host(&unit, &host, hlfir_has(&device, "@_FortranAioBegin"));
        line_add(&last, format_or_die("-fembed-offload-object=%s", compile_device(&unit, &device)));
        if (build->has_coverage)
            LINE_ADD(&last, "-mlink-builtin-bitcode", temporary(&unit, "counters.bc"));
    } else if (build->has_coverage) {
        emit_host_code(&unit, unit.language, unit.source);
    } else {
        finish_host(&unit, last, unit.language, unit.source);
        return;
    }
    finish_host(&unit, last, "ir", rewrite(&unit, temporary(&unit, "host.bc"), true));
}

/* nvcc's options, as its manual describes them. Each has a long name after two dashes and a short one after
 * one. A value follows a space or "=", or directly a name of one letter. */
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/bounds.h"
#include "cli/commands.h"
#include "cli/nvcc/flags.h"
#include "cli/nvcc/request.h"

struct parser {
    struct nvcc_request request;
    bool forwards_unknown;
    struct command_line *last_host_list; /* which a value that follows a host flag joins */
};

struct option_row;
typedef void action(struct parser *parser, const struct option_row *row, const char *value);

/* NOLINTNEXTLINE(clang-analyzer-optin.performance.Padding): the rows read best in this order */
struct option_row {
    const char *long_name, *short_name;
    enum { NO_VALUE, ONE_VALUE, LIST } takes;
    action *apply; /* null if it means nothing on a CPU */
    size_t field;  /* of the request, for the actions that set one */
    const char *text;
    enum phase phase;
};

static void *field_of(struct parser *parser, const struct option_row *row)
{
    return (char *)&parser->request + row->field;
}

static void set_text(struct parser *parser, const struct option_row *row, const char *value)
{
    *(const char **)field_of(parser, row) = value;
}

static void set_flag(struct parser *parser, const struct option_row *row, const char *value)
{
    (void)value;
    *(bool *)field_of(parser, row) = true;
}

static void append(struct parser *parser, const struct option_row *row, const char *value)
{
    line_add(field_of(parser, row), format_or_die("%s%s", row->text ? row->text : "", value ? value : ""));
}

static void set_phase(struct parser *parser, const struct option_row *row, const char *value)
{
    (void)value;
    parser->request.phase = row->phase;
    parser->request.is_relocatable |= strcmp(row->short_name, "dc") == 0;
    if (row->text)
        line_add(&parser->request.dependencies, row->text);
}

/* `choices` has commas between them. Returns whether it is the first. */
static bool choose(const struct option_row *row, const char *value, const char *choices)
{
    char *all = format_or_die(",%s,", choices), *one = format_or_die(",%s,", value),
         *found = strstr(all, one);
    if (!found || strchr(value, ','))
        refuse_usage("--%s takes one of %s, not '%s'.", row->long_name, choices, value);
    bool is_first = found == all;
    free(all);
    free(one);
    return is_first;
}

static void choose_flag(struct parser *parser, const struct option_row *row, const char *value)
{
    *(bool *)field_of(parser, row) = choose(row, value, row->text);
}

static void check_choice(struct parser *parser, const struct option_row *row, const char *value)
{
    (void)parser;
    choose(row, value, row->text);
}

static void choose_language(struct parser *parser, const struct option_row *row, const char *value)
{
    choose(row, value, "cu,c++,c");
    parser->request.language = value;
}

static void choose_contraction(struct parser *parser, const struct option_row *row, const char *value)
{
    line_add(&parser->request.device,
             choose(row, value, "true,false") ? "-ffp-contract=fast" : "-ffp-contract=off");
}

static void choose_default_stream(struct parser *parser, const struct option_row *row, const char *value)
{
    if (choose(row, value, "per-thread,legacy,null"))
        line_add(&parser->request.everywhere, "-DCUDA_API_PER_THREAD_DEFAULT_STREAM=1");
}

static void add_debug_information(struct parser *parser, const struct option_row *row, const char *value)
{
    (void)value;
    line_add(&parser->request.device, "-g");
    append(parser, row, NULL);
}

static void forward_unknown(struct parser *parser, const struct option_row *row, const char *value)
{
    (void)row, (void)value;
    parser->forwards_unknown = true;
}

static void refuse(struct parser *parser, const struct option_row *row, const char *value)
{
    (void)parser, (void)value;
    refuse_usage("--%s makes code for a GPU alone, which NVIDIA's nvcc is the tool for.", row->long_name);
}

static void add_include_folder(struct parser *parser, const struct option_row *row, const char *value)
{
    if (!is_toolkits_include_folder(value))
        append(parser, row, value);
}

static void add_host_flag(struct parser *parser, const char *flag)
{
    /* They were chosen for gcc's warnings, and clang has others, also for device code. */
    if (strcmp(flag, "-Werror") == 0 || strcmp(flag, "-pedantic-errors") == 0)
        return;
    if (flag[0] == '-' || !parser->last_host_list)
        parser->last_host_list =
            concerns_both_sides(flag) ? &parser->request.everywhere : &parser->request.host;
    line_add(parser->last_host_list, flag);
}

static void add_host_flags(struct parser *parser, const struct option_row *row, const char *value)
{
    (void)row;
    struct command_line words = words_of(value);
    for (size_t i = 0; i < words.count; i++)
        add_host_flag(parser, words.words[i]);
    free((void *)words.words);
}

static void add_linker_flags(struct parser *parser, const struct option_row *row, const char *value)
{
    (void)row;
    struct command_line words = words_of(value);
    for (size_t i = 0; i < words.count; i++)
        line_add(&parser->request.inputs, format_or_die("-Wl,%s", words.words[i]));
    free((void *)words.words);
}

static action read_options_file;

#define FIELD(name) offsetof(struct nvcc_request, name)
#define PHASE(value) NO_VALUE, set_phase, .phase = (value)
#define SETS(name) ONE_VALUE, set_text, .field = FIELD(name)
#define ADDS(takes, name, flag) takes, append, FIELD(name), .text = (flag)
#define IGNORES(takes) takes, .apply = NULL
#define BOOLEAN ONE_VALUE, check_choice, .text = "true,false"

/* clang-format off */
static const struct option_row rows[] = {
    {"link", "link", PHASE(PHASE_LINK)},
    {"run", "run", PHASE(PHASE_RUN)},
    {"compile", "c", PHASE(PHASE_COMPILE)},
    {"device-c", "dc", PHASE(PHASE_COMPILE)},
    {"device-w", "dw", PHASE(PHASE_COMPILE)},
    {"device-link", "dlink", PHASE(PHASE_DEVICE_LINK)},
    {"lib", "lib", PHASE(PHASE_LIBRARY)},
    {"preprocess", "E", PHASE(PHASE_PREPROCESS)},
    {"generate-dependencies", "M", PHASE(PHASE_DEPENDENCIES), .text = "-M"},
    {"generate-nonsystem-dependencies", "MM", PHASE(PHASE_DEPENDENCIES), .text = "-MM"},
    {"help", "h", PHASE(PHASE_HELP)},
    {"version", "V", PHASE(PHASE_VERSION)},
    {"list-gpu-arch", "arch-ls", PHASE(PHASE_LIST_ARCHITECTURES)},
    {"list-gpu-code", "code-ls", PHASE(PHASE_LIST_CODES)},
    {"ptx", "ptx", NO_VALUE, .apply = refuse},
    {"cubin", "cubin", NO_VALUE, .apply = refuse},
    {"fatbin", "fatbin", NO_VALUE, .apply = refuse},
    {"optix-ir", "optix-ir", NO_VALUE, .apply = refuse},
    {"ltoir", "ltoir", NO_VALUE, .apply = refuse},
    {"cuda", "cuda", NO_VALUE, .apply = refuse},

    {"output-file", "o", SETS(output)},
    {"output-directory", "odir", SETS(output_folder)},
    {"compiler-bindir", "ccbin", SETS(host_compiler)},
    {"std", "std", SETS(standard)},
    {"x", "x", ONE_VALUE, .apply = choose_language},
    {"options-file", "optf", LIST, .apply = read_options_file},
    {"run-args", "run-args", ADDS(LIST, run_arguments, "")},
    {"verbose", "v", NO_VALUE, set_flag, .field = FIELD(is_verbose)},
    {"dryrun", "dryrun", NO_VALUE, set_flag, .field = FIELD(is_dry_run)},

    {"define-macro", "D", ADDS(LIST, everywhere, "-D")},
    {"undefine-macro", "U", ADDS(LIST, everywhere, "-U")},
    {"pre-include", "include", ADDS(LIST, everywhere, "--include=")},
    {"include-path", "I", LIST, add_include_folder, FIELD(everywhere), .text = "-I"},
    {"system-include", "isystem", LIST, add_include_folder, FIELD(everywhere), .text = "-isystem"},
    {"generate-dependencies-with-compile", "MD", ADDS(NO_VALUE, dependencies, "-MD")},
    {"generate-nonsystem-dependencies-with-compile", "MMD", ADDS(NO_VALUE, dependencies, "-MMD")},
    {"generate-dependency-targets", "MP", ADDS(NO_VALUE, dependencies, "-MP")},
    {"dependency-output", "MF", SETS(dependency_file)},
    {"dependency-target-name", "MT", SETS(dependency_target)},

    {"optimize", "O", ADDS(ONE_VALUE, host, "-O")},
    {"debug", "g", NO_VALUE, add_debug_information, FIELD(host), .text = "-g"},
    {"device-debug", "G", NO_VALUE, add_debug_information, FIELD(cuda), .text = "-D__CUDACC_DEBUG__"},
    {"coverage", "coverage", ADDS(NO_VALUE, host, "--coverage")},
    {"fprofile-instr-generate", "fprofile-instr-generate", ADDS(NO_VALUE, host, "-fprofile-instr-generate")},
    {"fcoverage-mapping", "fcoverage-mapping", ADDS(NO_VALUE, host, "-fcoverage-mapping")},
    {"check", "check", NO_VALUE, set_flag, .field = FIELD(checks_host)},
    {"profile", "pg", ADDS(NO_VALUE, host, "-pg")},
    {"disable-warnings", "w", ADDS(NO_VALUE, everywhere, "-w")},
    {"no-exceptions", "noeh", ADDS(NO_VALUE, everywhere, "-fno-exceptions")},
    {"ftemplate-depth", "ftemplate-depth", ADDS(ONE_VALUE, everywhere, "-ftemplate-depth=")},
    {"compiler-options", "Xcompiler", LIST, .apply = add_host_flags},
    {"forward-unknown-to-host-compiler", "forward-unknown-to-host-compiler", NO_VALUE, .apply = forward_unknown},
    {"forward-unknown-to-host-linker", "forward-unknown-to-host-linker", NO_VALUE, .apply = forward_unknown},
    {"forward-unknown-opts", "forward-unknown-opts", NO_VALUE, .apply = forward_unknown},

    {"relocatable-device-code", "rdc", ONE_VALUE, choose_flag, FIELD(is_relocatable), .text = "true,false"},
    {"fmad", "fmad", ONE_VALUE, .apply = choose_contraction},
    {"default-stream", "default-stream", ONE_VALUE, .apply = choose_default_stream},
    {"extended-lambda", "extended-lambda", ADDS(NO_VALUE, cuda, "-D__CUDACC_EXTENDED_LAMBDA__")},
    {"expt-extended-lambda", "expt-extended-lambda", ADDS(NO_VALUE, cuda, "-D__CUDACC_EXTENDED_LAMBDA__")},
    {"expt-relaxed-constexpr", "expt-relaxed-constexpr", ADDS(NO_VALUE, cuda, "-D__CUDACC_RELAXED_CONSTEXPR__")},

    {"shared", "shared", ADDS(NO_VALUE, inputs, "-shared")},
    {"library", "l", ADDS(LIST, libraries, "")},
    {"library-path", "L", ADDS(LIST, library_folders, "")},
    {"linker-options", "Xlinker", LIST, .apply = add_linker_flags},
    {"cudart", "cudart", ONE_VALUE, choose_flag, FIELD(lacks_runtime), .text = "none,shared,static"},

    /* These choose a GPU, or tune code for one. The math stays exact, which each of them allows. */
    {"gpu-architecture", "arch", IGNORES(ONE_VALUE)},
    {"gpu-code", "code", IGNORES(ONE_VALUE)},
    {"generate-code", "gencode", IGNORES(ONE_VALUE)},
    {"machine", "m", ONE_VALUE, check_choice, .text = "64"},
    {"use_fast_math", "use_fast_math", IGNORES(NO_VALUE)},
    {"ftz", "ftz", BOOLEAN},
    {"prec-div", "prec-div", BOOLEAN},
    {"prec-sqrt", "prec-sqrt", BOOLEAN},
    {"maxrregcount", "maxrregcount", IGNORES(ONE_VALUE)},
    {"dopt", "dopt", IGNORES(ONE_VALUE)},
    {"Ofast-compile", "Ofc", IGNORES(ONE_VALUE)},
    {"restrict", "restrict", IGNORES(NO_VALUE)},
    {"extra-device-vectorization", "extra-device-vectorization", IGNORES(NO_VALUE)},
    {"dlink-time-opt", "dlto", IGNORES(NO_VALUE)},
    {"lto", "lto", IGNORES(NO_VALUE)},
    {"gen-opt-lto", "gen-opt-lto", IGNORES(NO_VALUE)},
    {"extensible-whole-program", "ewp", IGNORES(NO_VALUE)},
    {"jump-table-density", "jtd", IGNORES(ONE_VALUE)},
    {"no-compress", "no-compress", IGNORES(NO_VALUE)},
    {"compress-mode", "compress-mode", IGNORES(ONE_VALUE)},
    {"static-global-template-stub", "static-global-template-stub", BOOLEAN},
    {"device-entity-has-hidden-visibility", "device-entity-has-hidden-visibility", BOOLEAN},
    /* Device code always has line tables. */
    {"generate-line-info", "lineinfo", IGNORES(NO_VALUE)},
    {"source-in-ptx", "src-in-ptx", IGNORES(NO_VALUE)},
    /* These are about nvcc's own tools, files and messages. */
    {"ptxas-options", "Xptxas", IGNORES(ONE_VALUE)},
    {"nvlink-options", "Xnvlink", IGNORES(ONE_VALUE)},
    {"archive-options", "Xarchive", IGNORES(ONE_VALUE)},
    {"fatbin-options", "Xfatbin", IGNORES(ONE_VALUE)},
    {"cudafe-options", "Xcudafe", IGNORES(ONE_VALUE)},
    {"cicc-options", "Xcicc", IGNORES(ONE_VALUE)},
    {"cudadevrt", "cudadevrt", IGNORES(ONE_VALUE)},
    {"no-device-link", "nodlink", IGNORES(NO_VALUE)},
    {"threads", "t", IGNORES(ONE_VALUE)},
    {"split-compile", "split-compile", IGNORES(ONE_VALUE)},
    {"keep", "keep", IGNORES(NO_VALUE)},
    {"save-temps", "save-temps", IGNORES(NO_VALUE)},
    {"keep-dir", "keep-dir", IGNORES(ONE_VALUE)},
    {"objdir-as-tempdir", "objtemp", IGNORES(NO_VALUE)},
    {"frandom-seed", "frandom-seed", IGNORES(ONE_VALUE)},
    {"target-directory", "target-dir", IGNORES(ONE_VALUE)},
    {"allow-unsupported-compiler", "allow-unsupported-compiler", IGNORES(NO_VALUE)},
    {"use-local-env", "use-local-env", IGNORES(NO_VALUE)},
    {"resource-usage", "res-usage", IGNORES(NO_VALUE)},
    {"optimization-info", "opt-info", IGNORES(ONE_VALUE)},
    {"ftemplate-backtrace-limit", "ftemplate-backtrace-limit", IGNORES(ONE_VALUE)},
    {"display-error-number", "err-no", IGNORES(NO_VALUE)},
    {"no-display-error-number", "no-err-no", IGNORES(NO_VALUE)},
    {"brief-diagnostics", "brief-diag", IGNORES(ONE_VALUE)},
    {"diag-suppress", "diag-suppress", IGNORES(ONE_VALUE)},
    {"diag-warn", "diag-warn", IGNORES(ONE_VALUE)},
    {"diag-error", "diag-error", IGNORES(ONE_VALUE)},
    {"Werror", "Werror", IGNORES(ONE_VALUE)},
    {"Wreorder", "Wreorder", IGNORES(NO_VALUE)},
    {"Wno-deprecated-gpu-targets", "Wno-deprecated-gpu-targets", IGNORES(NO_VALUE)},
    {"Wno-deprecated-declarations", "Wno-deprecated-declarations", ADDS(NO_VALUE, host, "-Wno-deprecated-declarations")},
    {"Wdefault-stream-launch", "Wdefault-stream-launch", IGNORES(NO_VALUE)},
    {"Wmissing-launch-bounds", "Wmissing-launch-bounds", IGNORES(NO_VALUE)},
    {"Wext-lambda-captures-this", "Wext-lambda-captures-this", IGNORES(NO_VALUE)},
};
/* clang-format on */

/* `*value` is what the word itself has of one, or null. */
static const struct option_row *find_option(const char *word, const char **value)
{
    bool is_long = word[1] == '-';
    const char *name = word + 1 + is_long;
    size_t length = strcspn(name, "=");
    *value = name[length] ? name + length + 1 : NULL;
    for (const struct option_row *row = rows; row < rows + COUNT_OF(rows); row++) {
        const char *known = is_long ? row->long_name : row->short_name;
        if (strlen(known) == length && strncmp(known, name, length) == 0 && (row->takes || !*value))
            return row;
    }
    *value = name + 1;
    for (const struct option_row *row = rows; !is_long && row < rows + COUNT_OF(rows); row++)
        if (row->takes && row->short_name[0] == name[0] && !row->short_name[1] &&
            (!strchr("mt", name[0]) || strspn(*value, "0123456789") == strlen(*value)))
            return row;
    return NULL;
}

/* A comma parts a list, unless it is in quotes, follows a backslash, or belongs to a -Wl, of the host's. */
static void apply_to_each(struct parser *parser, const struct option_row *row, const char *list)
{
    char *item = allocated(malloc(strlen(list) + 1)), *end = item;
    bool is_quoted = false;
    for (const char *next = list;; next++) {
        is_quoted ^= *next == '"';
        *end = '\0';
        bool parts = *next == ',' && !is_quoted && strcmp(item, "-Wl") != 0 && !starts_with(item, "-Wl,");
        if (*next && !parts) {
            next += next[0] == '\\' && next[1] == ',';
            *end++ = *next;
            continue;
        }
        if (*item)
            row->apply(parser, row, item);
        if (!*next)
            return; /* NOLINT(clang-analyzer-unix.Malloc): the items last */
        item = ++end;
    }
}

static void read_words(struct parser *parser, const struct command_line *line)
{
    parser->forwards_unknown |= line_has(line, "-forward-unknown-to-host-compiler") ||
                                line_has(line, "--forward-unknown-to-host-compiler");
    for (size_t i = 0; i < line->count; i++) {
        const char *word = line->words[i], *value;
        if (word[0] != '-') {
            if (*word)
                line_add(&parser->request.inputs, word);
            continue;
        }
        const struct option_row *row = word[1] ? find_option(word, &value) : NULL;
        if (!row && !parser->forwards_unknown)
            refuse_usage("nvcc has no option '%s'. One for the host's compiler goes after -Xcompiler.", word);
        if (!row) {
            add_host_flag(parser, word);
            continue;
        }
        if (row->takes && !value && ++i == line->count)
            refuse_usage("'%s' lacks its value.", word);
        if (row->takes && !value)
            value = line->words[i];
        if (row->takes == LIST)
            apply_to_each(parser, row, value);
        else if (row->apply)
            row->apply(parser, row, value);
    }
}

static void read_options_file(struct parser *parser, const struct option_row *row, const char *value)
{
    enum { DEEPEST = 32 };
    static int depth;
    if (access(value, R_OK) != 0)
        heddle_die("cannot read %s, which --%s names.", value, row->long_name);
    if (++depth > DEEPEST)
        heddle_die("the options file %s includes itself, or lies more than %d deep.", value, DEEPEST);
    struct command_line line = {0};
    char *word = format_or_die("@%s", value);
    if (line_add_expanded(&line, 1, &word))
        read_words(parser, &line);
    depth--;
}

struct nvcc_request read_nvcc_options(int count, char **arguments)
{
    struct parser parser = {0};
    struct command_line line = {0};
    add_from_environment(&line, "NVCC_PREPEND_FLAGS");
    line_add_expanded(&line, count, arguments);
    add_from_environment(&line, "NVCC_APPEND_FLAGS");
    read_words(&parser, &line);
    return parser.request;
}

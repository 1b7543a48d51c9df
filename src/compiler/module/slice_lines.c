#include "compiler/module/slice_lines.h"

#include <limits.h>
#include <llvm-c/DebugInfo.h>
#include <string.h>

#include "abi/placement.h"
#include "compiler/support/debug_info.h"

enum {
    MOST_LINES = (INT_MAX - HEDDLE_FIRST_LINE_PLACEHOLDER) / HEDDLE_LINE_PLACEHOLDER_STEP,
};

struct file_line {
    LLVMMetadataRef file; /* the slice's */
    uint64_t line;
};

struct line_tables {
    enum places places;
    LLVMContextRef context;
    LLVMDIBuilderRef builder;
    bool has_unit;
    const struct kernel_name *kernel;
    struct real_places real;
    struct {
        LLVMMetadataRef key, value;
    } *made; /* for the original's files and subprograms */
    struct {
        struct file_line key;
        unsigned value;
    } *placeholders;
};

static bool has_placeholder(enum places places, unsigned line)
{
    return places == PLACES_MOVABLE && line > 0 && line < HEDDLE_FIRST_LINE_PLACEHOLDER;
}

unsigned line_in_slice(enum places places, unsigned line)
{
    return has_placeholder(places, line) ? HEDDLE_FIRST_LINE_PLACEHOLDER : line;
}

/* Equal lines stay equal, and others stay apart, since passes compare them. */
static unsigned make_line(struct line_tables *tables, LLVMMetadataRef file, unsigned line)
{
    if (tables->places != PLACES_MOVABLE || line == 0)
        return line;
    struct file_line key = {file, line};
    unsigned placeholder = hmget(tables->placeholders, key);
    if (placeholder)
        return placeholder;
    if (!has_placeholder(tables->places, line) || arrlen(tables->real.lines) == MOST_LINES) {
        tables->real.overflows = true;
        return line;
    }
    placeholder = HEDDLE_FIRST_LINE_PLACEHOLDER + arrlen(tables->real.lines) * HEDDLE_LINE_PLACEHOLDER_STEP;
    hmput(tables->placeholders, key, placeholder);
    arrput(tables->real.lines, line);
    return placeholder;
}

/* Returns what stands for the folder in the slice, from malloc. */
static char *make_folder(struct line_tables *tables, const char *folder)
{
    if (tables->places == PLACES_LINES_ONLY)
        return format_text("%s", "");
    if (tables->places == PLACES_EXACT || !*folder || strlen(folder) >= HEDDLE_FOLDER_PLACEHOLDER_BYTES)
        return format_text("%s", folder);
    int number = 0;
    ptrdiff_t at = 0;
    for (; at < arrlen(tables->real.folders) && strcmp(tables->real.folders + at, folder) != 0; number++)
        at += (ptrdiff_t)strlen(tables->real.folders + at) + 1;
    if (at == arrlen(tables->real.folders))
        memcpy(arraddnptr(tables->real.folders, strlen(folder) + 1), folder, strlen(folder) + 1);
    char *placeholder =
        format_text(HEDDLE_FOLDER_PLACEHOLDER "%-*d",
                    HEDDLE_FOLDER_PLACEHOLDER_BYTES - (int)sizeof HEDDLE_FOLDER_PLACEHOLDER, number);
    for (char *space = placeholder; (space = strchr(space, ' '));)
        *space = '-';
    return placeholder;
}

/* clang divides a path where it likes, and adds a checksum of the file. */
static LLVMMetadataRef make_file(struct line_tables *tables, LLVMMetadataRef original)
{
    LLVMMetadataRef file = hmget(tables->made, original);
    if (file)
        return file;
    char *path = original ? path_of_file(original) : format_text("%s", ""), *slash = strrchr(path, '/');
    const char *name = slash ? slash + 1 : path;
    if (slash)
        *slash = '\0';
    char *folder = make_folder(tables, slash == path ? "/" : slash ? path : "");
    file = LLVMDIBuilderCreateFile(tables->builder, name, strlen(name), folder, strlen(folder));
    if (!tables->has_unit)
        LLVMDIBuilderCreateCompileUnit(tables->builder, LLVMDWARFSourceLanguageC11, file, "", 0, true, "", 0,
                                       0, "", 0, LLVMDWARFEmissionLineTablesOnly, 0, false, false, "", 0, "",
                                       0);
    tables->has_unit = true;
    free(folder);
    free(path);
    hmput(tables->made, original, file);
    return file;
}

static char *make_name(const struct line_tables *tables, LLVMMetadataRef subprogram)
{
    char *written = metadata_text(tables->context, subprogram, SUBPROGRAM_NAME);
    /* An argument of a template may be "(lambda at PATH:LINE:COLUMN)". */
    if (strstr(written, " at ") && strchr(written, '<'))
        *strchr(written, '<') = '\0';
    char *name = name_in_slice(written, false, tables->kernel);
    free(written);
    return name;
}

static LLVMMetadataRef make_subprogram(struct line_tables *tables, LLVMMetadataRef original)
{
    LLVMMetadataRef subprogram = hmget(tables->made, original);
    if (subprogram)
        return subprogram;
    LLVMMetadataRef file = make_file(tables, LLVMDIScopeGetFile(original));
    LLVMMetadataRef type = LLVMDIBuilderCreateSubroutineType(tables->builder, file, NULL, 0, LLVMDIFlagZero);
    unsigned line = make_line(tables, file, LLVMDISubprogramGetLine(original));
    char *name = make_name(tables, original);
    subprogram = LLVMDIBuilderCreateFunction(tables->builder, file, name, strlen(name), "", 0, file, line,
                                             type, true, true, line, LLVMDIFlagZero, true);
    LLVMDIBuilderFinalizeSubprogram(tables->builder, subprogram);
    free(name);
    hmput(tables->made, original, subprogram);
    return subprogram;
}

static LLVMMetadataRef make_location(struct line_tables *tables, LLVMMetadataRef original)
{
    if (!original)
        return NULL;
    LLVMMetadataRef written = LLVMDILocationGetScope(original);
    LLVMMetadataRef scope = make_subprogram(tables, subprogram_around(tables->context, written));
    LLVMMetadataRef file = make_file(tables, LLVMDIScopeGetFile(written));
    if (file != LLVMDIScopeGetFile(scope))
        scope = LLVMDIBuilderCreateLexicalBlockFile(tables->builder, scope, file, 0);
    unsigned line = make_line(tables, file, LLVMDILocationGetLine(original));
    return LLVMDIBuilderCreateDebugLocation(tables->context, line, LLVMDILocationGetColumn(original), scope,
                                            make_location(tables, LLVMDILocationGetInlinedAt(original)));
}

struct real_places make_line_tables(enum places places, LLVMModuleRef slice, const struct kernel_name *kernel,
                                    unsigned real_line)
{
    struct line_tables tables = {places, LLVMGetModuleContext(slice),
                                 LLVMCreateDIBuilderDisallowUnresolved(slice), .kernel = kernel};
    tables.real.overflows = places == PLACES_MOVABLE && real_line >= HEDDLE_FIRST_LINE_PLACEHOLDER;
    if (has_placeholder(places, real_line))
        arrput(tables.real.lines, real_line);
    for_each_function (function, slice) {
        if (LLVMGetSubprogram(function))
            LLVMSetSubprogram(function, make_subprogram(&tables, LLVMGetSubprogram(function)));
        for_each_instruction_in (instruction, function)
            LLVMInstructionSetDebugLoc(instruction,
                                       make_location(&tables, LLVMInstructionGetDebugLoc(instruction)));
    }
    LLVMDIBuilderFinalize(tables.builder);
    LLVMDisposeDIBuilder(tables.builder);
    hmfree(tables.made);
    hmfree(tables.placeholders);
    return tables.real;
}

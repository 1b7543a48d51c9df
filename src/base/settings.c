#include "base/settings.h"

#include <locale.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

#include "base/bounds.h"
#include "base/names.h"

enum { DEFAULT_CACHE_BYTES = 1 << 30, LONGEST_QUOTE = 200 };

/* Each list is in the order of its enumeration, and ends with null. */
static const char *const engine_names[] = {"auto", "simd", "reference", NULL};
static const char *const isa_names[] = {HEDDLE_ISA_NAMES, NULL};
static const char *const opencl_type_names[] = {"cpu", "gpu", "any", NULL};
static const char *const lane_names[] = {"measured", "estimated", "1", "8", "16", "32", NULL};
static const char *const warp_size_names[] = {"32", "64", NULL};
static const char *const switch_names[] = {"0", "1", "off", "on", "no", "yes", "false", "true", NULL};

/* A set-user-ID program must not let its caller pick the folder that it loads code from. */
static const char *exact_value_of(const char *variable)
{
    const char *value = secure_getenv(variable);
    return value && *value ? value : NULL;
}

/* A part of a variable's text. Both ends are equal if it is unset. */
struct value {
    const char *variable;
    const char *begin, *end;
};

static void trim(struct value *value)
{
    static const char spaces[] = " \t\r\n";
    while (value->begin < value->end && strchr(spaces, *value->begin))
        value->begin++;
    while (value->begin < value->end && strchr(spaces, value->end[-1]))
        value->end--;
}

/* Files of settings, such as docker's, hand on the quotes and line ends that a shell would take off. */
static struct value value_of(const char *variable)
{
    const char *text = exact_value_of(variable) ? exact_value_of(variable) : "";
    struct value value = {variable, text, text + strlen(text)};
    trim(&value);
    if (value.end - value.begin >= 2 && strchr("'\"", *value.begin) && value.end[-1] == *value.begin) {
        value.begin++;
        value.end--;
        trim(&value);
    }
    return value;
}

static bool is_set(struct value value)
{
    return value.begin < value.end;
}

static int quoted_length(struct value value)
{
    return (int)MIN(value.end - value.begin, LONGEST_QUOTE);
}

static const char *skip_joints(const char *text, const char *end)
{
    while (text < end && strchr(" .-_", *text))
        text++;
    return text;
}

/* Whatever its case, and however its parts are joined: "AVX-512" spells "avx512", and "sse4_2" "sse4.2". */
static bool spells(struct value value, const char *name)
{
    const char *text = value.begin, *name_end = name + strlen(name);
    /* Not tolower, whose answers depend on the program's locale. */
    while (text < value.end && (*text >= 'A' && *text <= 'Z' ? *text - 'A' + 'a' : *text) == *name) {
        text = skip_joints(text + 1, value.end);
        name = skip_joints(name + 1, name_end);
    }
    return text == value.end && name == name_end;
}

/* Each of these leaves its result alone if the variable is unset. */

static bool read_choice(const char *variable, const char *const *names, int *choice,
                        struct heddle_error *error)
{
    struct value value = value_of(variable);
    if (!is_set(value))
        return true;
    for (int i = 0; names[i]; i++) {
        if (spells(value, names[i])) {
            *choice = i;
            return true;
        }
    }
    return heddle_fail(error, "%s is \"%.*s\"; the valid values are %s.", variable, quoted_length(value),
                       value.begin, list_names(names).text);
}

static bool read_switch(const char *variable, bool *is_on, struct heddle_error *error)
{
    int choice = *is_on;
    bool is_valid = read_choice(variable, switch_names, &choice, error);
    *is_on = choice % 2;
    return is_valid;
}

static bool read_count(const char *variable, int most, int *count, struct heddle_error *error)
{
    struct value value = value_of(variable);
    if (!is_set(value))
        return true;
    char *end;
    long number = strtol(value.begin, &end, 10);
    if (end != value.end || number < 1 || number > most)
        return heddle_fail(error, "%s is \"%.*s\"; the valid values are the numbers 1 to %d.", variable,
                           quoted_length(value), value.begin, most);
    *count = (int)number;
    return true;
}

/* The bytes that a unit stands for, or 0 if it is none. */
static uint64_t size_of_unit(struct value unit)
{
    static const char *const spellings[][3] = {
        {"", "b", "bytes"}, {"k", "kb", "kib"}, {"m", "mb", "mib"}, {"g", "gb", "gib"}, {"t", "tb", "tib"}};
    trim(&unit);
    for (size_t power = 0; power < COUNT_OF(spellings); power++)
        for (size_t i = 0; i < sizeof *spellings / sizeof **spellings; i++)
            if (spells(unit, spellings[power][i]))
                return UINT64_C(1) << 10 * power;
    return 0;
}

static bool read_size(const char *variable, uint64_t *bytes, struct heddle_error *error)
{
    struct value value = value_of(variable);
    if (!is_set(value))
        return true;
    /* The program's locale may have a decimal comma. */
    locale_t plain = newlocale(LC_ALL_MASK, "C", (locale_t)0);
    if (!plain)
        return heddle_out_of_memory(error);
    char *end;
    long double number = strtold_l(value.begin, &end, plain);
    freelocale(plain);
    uint64_t unit = size_of_unit((struct value){variable, end, value.end});
    long double size = number * unit;
    /* Whoever asks for a fraction of a byte has forgotten the unit. */
    if (!(size >= 1 && size <= INT64_MAX) || (unit == 1 && size != (uint64_t)size))
        return heddle_fail(
            error,
            "%s is \"%.*s\"; a valid value is a number above 0, of whole bytes or with K, M, G "
            "or T, such as 500M or 1.5G.",
            variable, quoted_length(value), value.begin);
    *bytes = (uint64_t)size;
    return true;
}

/* Writes `head` and then the value, which is never cut short. */
static bool keep(struct value value, const char *head, char *text, size_t room, struct heddle_error *error)
{
    size_t length = strlen(head) + (size_t)(value.end - value.begin);
    if (length >= room)
        return heddle_fail(error, "%s is %zu bytes long; a valid value has at most %zu.", value.variable,
                           length, room - 1);
    if (is_set(value))
        snprintf(text, room, "%s%.*s", head, (int)(value.end - value.begin), value.begin);
    return true;
}

bool heddle_setting_read_text(const char *variable, char *text, size_t room, struct heddle_error *error)
{
    return keep(value_of(variable), "", text, room, error);
}

static bool read_device(struct heddle_settings *settings, struct heddle_error *error)
{
    struct value value = value_of("HEDDLE_DEVICE");
    if (!spells(value, "cpu") && !spells(value, "gpu"))
        return keep(value, "", settings->device, sizeof settings->device, error);
    snprintf(settings->device, sizeof settings->device, "device={kind(%s)}",
             spells(value, "cpu") ? "cpu" : "gpu");
    return true;
}

/* A shell leaves a tilde as it is inside quotes, and nothing else expands one at all. */
static bool read_path(const char *variable, char *path, size_t room, struct heddle_error *error)
{
    struct value value = value_of(variable);
    const char *home = exact_value_of("HOME");
    bool is_below_home = home && value.end - value.begin >= 2 && strncmp(value.begin, "~/", 2) == 0;
    value.begin += is_below_home;
    return keep(value, is_below_home ? home : "", path, room, error);
}

static bool read_cache_directory(struct heddle_settings *settings, struct heddle_error *error)
{
    /* The names of the cache's entries have to fit behind it. */
    enum { ROOM = PATH_MAX - 256 };
    static const struct {
        const char *variable, *below;
    } homes[] = {{"XDG_CACHE_HOME", "/heddle"}, {"HOME", "/.cache/heddle"}};

    char *directory = settings->cache_directory;
    if (!read_path("HEDDLE_CACHE_DIR", directory, ROOM, error))
        return false;
    settings->cache_directory_was_named = *directory;
    for (size_t i = 0; !*directory && i < COUNT_OF(homes); i++) {
        const char *home = exact_value_of(homes[i].variable), *below = homes[i].below;
        if (home && *home == '/' &&
            !keep((struct value){homes[i].variable, below, below + strlen(below)}, home, directory, ROOM,
                  error))
            return false;
    }
    return true;
}

static bool read_choices(struct heddle_settings *settings, struct heddle_error *error)
{
    int engine = HEDDLE_CHOOSE_AUTO, isa_cap = HEDDLE_ISA_WIDEST, opencl_type = HEDDLE_OPENCL_CPU, lanes = 0,
        warp_size = 0;
    bool are_valid = read_choice("HEDDLE_ENGINE", engine_names, &engine, error) &&
                     read_choice("HEDDLE_ISA", isa_names, &isa_cap, error) &&
                     read_choice("HEDDLE_LANES", lane_names, &lanes, error) &&
                     read_choice("HEDDLE_WARP_SIZE", warp_size_names, &warp_size, error) &&
                     read_choice("HEDDLE_OPENCL_TYPE", opencl_type_names, &opencl_type, error);
    settings->lanes = (unsigned)strtoul(lane_names[lanes], NULL, 10);
    settings->warp_size = (unsigned)strtoul(warp_size_names[warp_size], NULL, 10);
    settings->measures_lanes = lanes == 0;
    settings->engine = engine;
    settings->isa_cap = isa_cap;
    settings->opencl_type = opencl_type;
    return are_valid;
}

/* Any other tracer, such as strace, is to see the program as it usually runs. */
static bool is_under_debugger(void)
{
    char text[64] = "";
    long tracer = 0;
    FILE *file = fopen("/proc/self/status", "re");
    while (file && fgets(text, sizeof text, file) && !tracer)
        if (strncmp(text, "TracerPid:", strlen("TracerPid:")) == 0)
            tracer = strtol(text + strlen("TracerPid:"), NULL, 10) ?: -1;
    if (file)
        fclose(file);
    snprintf(text, sizeof text, "/proc/%ld/comm", tracer);
    file = tracer > 0 ? fopen(text, "re") : NULL;
    bool is_debugger =
        file && fgets(text, sizeof text, file) && (strstr(text, "gdb") || strstr(text, "lldb"));
    if (file)
        fclose(file);
    return is_debugger;
}

bool heddle_settings_read(struct heddle_settings *settings, struct heddle_error *error)
{
    *settings = (struct heddle_settings){
        .check = exact_value_of("HEDDLE_CHECK"),
        .profile = exact_value_of("HEDDLE_PROFILE"),
        .profile_gpu = exact_value_of("HEDDLE_PROFILE_GPU") != NULL,
        .has_debugger = is_under_debugger(),
        .cpu_devices = 1,
        .cache_bytes = DEFAULT_CACHE_BYTES,
        /* perf sets this for the program that it starts. */
        .unpack = exact_value_of("PERF_BUILDID_DIR") != NULL,
        .backend = "pool",
    };
    settings->debug = settings->has_debugger;
    return read_choices(settings, error) && read_switch("HEDDLE_DEBUG", &settings->debug, error) &&
           read_switch("HEDDLE_ROUND_TEAMS", &settings->round_teams, error) &&
           read_switch("HEDDLE_EXPLAIN", &settings->explain, error) &&
           read_switch("HEDDLE_UNPACK", &settings->unpack, error) &&
           read_switch("HEDDLE_LOG", &settings->log, error) &&
           read_count("HEDDLE_THREADS", HEDDLE_MAX_THREADS, &settings->threads, error) &&
           read_count("HEDDLE_DEVICES", HEDDLE_MAX_CPU_DEVICES, &settings->cpu_devices, error) &&
           read_size("HEDDLE_CACHE_SIZE", &settings->cache_bytes, error) &&
           heddle_setting_read_text("HEDDLE_BACKEND", settings->backend, sizeof settings->backend, error) &&
           (settings->check || settings->profile_gpu || read_device(settings, error)) &&
           read_path("HEDDLE_BUNDLE", settings->bundle, sizeof settings->bundle, error) &&
           read_path("HEDDLE_SPIRV_PREFIX", settings->spirv_prefix, sizeof settings->spirv_prefix, error) &&
           read_path("HEDDLE_COVERAGE", settings->coverage, sizeof settings->coverage, error) &&
           read_cache_directory(settings, error);
}

static struct {
    struct heddle_settings settings;
    struct heddle_error error;
    bool valid;
} first_reading;

static void read_first(void)
{
    first_reading.valid = heddle_settings_read(&first_reading.settings, &first_reading.error);
}

const struct heddle_settings *heddle_settings_get(struct heddle_error *error)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, read_first);
    if (first_reading.valid)
        return &first_reading.settings;
    *error = first_reading.error;
    return NULL;
}

const char *heddle_engine_choice_name(enum heddle_engine_choice engine)
{
    return engine_names[engine];
}

const char *heddle_isa_name(enum heddle_isa isa)
{
    return isa_names[isa];
}

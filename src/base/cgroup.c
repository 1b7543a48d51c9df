#include "base/cgroup.h"

#include <limits.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

struct group {
    const char *mount;
    char *path;
    bool is_unified; /* of version 2 */
};

struct controller {
    const char *name;
    int64_t (*limit_of)(struct group group); /* not positive if the group sets none */
};

/* The number at `position` on the first line of a group's file. A missing file, or "max", reads as 0. */
static int64_t read_number(struct group group, const char *name, int position)
{
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%s%s/%s", group.mount, group.path, name);
    FILE *file = fopen(path, "re");
    if (!file)
        return 0;
    char line[64];
    char *rest = fgets(line, sizeof line, file);
    fclose(file);
    int64_t number = 0;
    for (int i = 0; rest && i <= position; i++)
        number = strtoll(rest, &rest, 10);
    return number;
}

static int64_t cpus_of(struct group group)
{
    int64_t quota = read_number(group, group.is_unified ? "cpu.max" : "cpu.cfs_quota_us", 0);
    int64_t period =
        group.is_unified ? read_number(group, "cpu.max", 1) : read_number(group, "cpu.cfs_period_us", 0);
    return quota > 0 && period > 0 ? (quota - 1) / period + 1 : 0;
}

static int64_t memory_of(struct group group)
{
    return read_number(group, group.is_unified ? "memory.max" : "memory.limit_in_bytes", 0);
}

/* A container may see its own group at the root of the mount, so missing folders do not end the climb. */
static int64_t limit_of_lineage(struct controller controller, struct group group)
{
    int64_t tightest = INT64_MAX;
    for (char *end = strchr(group.path, '\0'); end; end = strrchr(group.path, '/')) {
        *end = '\0';
        int64_t limit = controller.limit_of(group);
        tightest = limit > 0 ? MIN(tightest, limit) : tightest;
    }
    return tightest;
}

static bool lists(char *controllers, const char *name)
{
    while (controllers)
        if (strcmp(strsep(&controllers, ","), name) == 0)
            return true;
    return false;
}

/* A line is "NUMBER:CONTROLLERS:GROUP", with no controllers in the unified hierarchy. */
static int64_t limit_of_line(struct controller controller, const char *mount, char *line)
{
    strsep(&line, ":");
    char *controllers = strsep(&line, ":");
    char *path = strsep(&line, "\n");
    if (!controllers || !path)
        return INT64_MAX;
    if (!*controllers)
        return limit_of_lineage(controller, (struct group){mount, path, true});
    if (!lists(controllers, controller.name))
        return INT64_MAX;
    char own_mount[256];
    snprintf(own_mount, sizeof own_mount, "%s/%s", mount, controller.name);
    return limit_of_lineage(controller, (struct group){own_mount, path, false});
}

static int64_t tightest_limit(struct controller controller, struct cgroup_files files)
{
    FILE *file = fopen(files.membership, "re");
    if (!file)
        return INT64_MAX;
    int64_t tightest = INT64_MAX;
    char *line = NULL;
    size_t capacity = 0;
    while (getline(&line, &capacity, file) > 0) {
        int64_t limit = limit_of_line(controller, files.mount, line);
        tightest = MIN(tightest, limit);
    }
    free(line);
    fclose(file);
    return tightest;
}

int cgroup_cpus(struct cgroup_files files)
{
    int64_t cpus = tightest_limit((struct controller){"cpu", cpus_of}, files);
    return (int)MIN(cpus, INT_MAX);
}

int64_t cgroup_memory(struct cgroup_files files)
{
    return tightest_limit((struct controller){"memory", memory_of}, files);
}

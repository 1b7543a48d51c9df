/* The runs of flang's front end, as its driver plans them. One that fails ends the program. */
#ifndef HEDDLE_CLI_FORTRAN_JOBS_H
#define HEDDLE_CLI_FORTRAN_JOBS_H

#include "cli/arguments.h"

struct fortran_build {
    const char *folder;  /* for temporary files */
    const char *program; /* what the link makes */
    bool is_verbose, checks_host, has_coverage;
};

/* Shows what the program prints. */
void run_job(const struct fortran_build *build, struct command_line *job);

/* Whether it makes code of a source. */
bool compiles_fortran(const struct command_line *job);
/* Does such a job, with the device's code in its result. */
void compile_fortran(const struct fortran_build *build, const struct command_line *job);

#endif

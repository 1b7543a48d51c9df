/* `target update`: copies between the host and storage that is already mapped. */
#ifndef HEDDLE_OPENMP_UPDATE_H
#define HEDDLE_OPENMP_UPDATE_H

#include "openmp/directive.h"

void update_items(struct directive *directive);

#endif

/* Copies that the host asks for. */
#ifndef HEDDLE_CHECK_HOST_TRANSFERS_H
#define HEDDLE_CHECK_HOST_TRANSFERS_H

#include "check/objects.h"

/* The host gives the object up. Commands that it has not waited for could still be using it. */
void look_for_early_release(const struct object *object);

#endif

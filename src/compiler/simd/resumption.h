/* A phase with sites gets a second function, its resumption, which takes parked lanes on from whichever sites
 * they are at, to the end of the phase.
 *
 * The phase itself only gains a way out at each site, so it keeps its shapes. In the resumption, lanes that
 * have parted come together again, and what they have computed since they parted varies. */
#ifndef HEDDLE_COMPILER_SIMD_RESUMPTION_H
#define HEDDLE_COMPILER_SIMD_RESUMPTION_H

#include "compiler/simd/plan.h"

/* i1 (i32 index among the plan's sites, three operands, a value for each of the site's slots). It parks all
 * the active lanes or none, and says which. Parked lanes then return. */
#define SITE "heddle.site."
enum { SITE_INDEX, SITE_MASK, SITE_VALUE, SITE_OPERAND, SITE_FIRST_SAVED };

/* Of each lane in a resumption: the number of its site, and what the warp operation there has given it. */
#define RESUMED_SITE "heddle.resumed_site"
#define RESUMED_RESULT "heddle.resumed_result"

/* (value, i64 stride, i32 per_segment): the same value, which is linear wherever a test finds it to be so. */
#define LINEAR_GUESS "heddle.linear_guess."

/* Adds the phase's sites, their slots and its resumption to the plan. The premises are those of lanes that
 * have parted. */
void make_resumable(struct compilation *compilation, struct plan *plan, int phase, struct premises premises);

#endif

/* Checking a recipe, and keeping it with a terrain. */
#ifndef HOLM_GENERATE_RECIPE_H
#define HOLM_GENERATE_RECIPE_H

#include "generate/plan.h"
#include "terrain/terrain.h"

/* Each member's range, and the work for each sample. */
bool holm_check_recipe(const holm_recipe *recipe, holm_error *error);

/* Writes the section "holm.recipe". */
bool holm_store_recipe(holm_terrain *terrain, const recipe_plan *plan, holm_error *error);

/* Gives a terrain its plan and generator from that section, if it has one. The bytes may be a
 * stranger's. */
bool holm_restore_recipe(holm_terrain *terrain, holm_error *error);

#endif

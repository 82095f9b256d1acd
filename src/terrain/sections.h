#ifndef HOLM_SECTIONS_H
#define HOLM_SECTIONS_H

#include "terrain/terrain.h"

#define RECIPE_SECTION "holm.recipe"
#define SCATTER_SECTION "holm.scatter"
#define SECTION_TABLE_SIZE (HOLM_MAX_SECTIONS * sizeof(holm_section_data))

/* Makes the table of sections, which most terrains never need, if it is not there yet. */
bool holm_reserve_sections(holm_terrain *terrain, holm_error *error);

/* As holm_set_section, for Holm's own names too. */
bool holm_put_section(holm_terrain *terrain, const char *name, const void *data, size_t size,
                      holm_error *error);

/* The same in two steps. The first does all that can fail, and leaves the section's bytes for the
 * caller to fill and hash. The second takes them over, unless they are those that it has. */
bool holm_stage_section(holm_terrain *terrain, const char *name, uint64_t size,
                        holm_section_data *section, holm_error *error);
void holm_place_section(holm_terrain *terrain, holm_section_data section);

/* NULL if there is none. */
const holm_section_data *holm_find_section(const holm_terrain *terrain, const char *name);

/* The table too. Accepts NULL. */
void holm_release_sections(holm_section_data *sections, int count, holm_heap *heap);

#endif

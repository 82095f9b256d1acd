#include "terrain/sections.h"

#include "base/error.h"
#include "base/shared.h"
#include "terrain/lists.h"
#include "terrain/settings.h"

#include <string.h>

static const char RESERVED_PREFIX[] = "holm.";

bool holm_reserve_sections(holm_terrain *terrain, holm_error *error) {
    if (!terrain->sections)
        terrain->sections = holm_allocate(&terrain->heap, SECTION_TABLE_SIZE, error);
    return terrain->sections != NULL;
}

void holm_release_sections(holm_section_data *sections, int count, holm_heap *heap) {
    for (int i = 0; i < count; i++)
        holm_release_shared(heap, sections[i].bytes, section_room(&sections[i]));
    holm_release(heap, sections, SECTION_TABLE_SIZE);
}

/* Whether the name is there. `index` gets its place either way. */
static bool find_section(const holm_terrain *terrain, const char *name, int *index) {
    for (*index = 0; *index < terrain->section_count; ++*index) {
        int order = strcmp(terrain->sections[*index].name, name);
        if (order >= 0)
            return order == 0;
    }
    return false;
}

static void remove_section(holm_terrain *terrain, int index) {
    holm_section_data *at = &terrain->sections[index];
    memmove(at, at + 1, (size_t)(--terrain->section_count - index) * sizeof *at);
}

static void insert_section(holm_terrain *terrain, int index, const holm_section_data *section) {
    holm_section_data *at = &terrain->sections[index];
    memmove(at + 1, at, (size_t)(terrain->section_count++ - index) * sizeof *at);
    *at = *section;
}

bool holm_set_section(holm_terrain *terrain, const char *name, const void *data, size_t size,
                      holm_error *error) {
    if (!terrain || !name || (size && !data))
        return FAIL(error, HOLM_ERROR_ARGUMENT, "the terrain, the name or the data is NULL");
    if (!holm_is_name(name) || !strncmp(name, RESERVED_PREFIX, strlen(RESERVED_PREFIX)))
        return FAIL(
            error, HOLM_ERROR_ARGUMENT,
            "a section's name is 1 to %d bytes of UTF-8 with no control characters, and does not "
            "start with \"%s\"",
            HOLM_NAME_SIZE - 1, RESERVED_PREFIX);
    return holm_put_section(terrain, name, data, size, error);
}

bool holm_stage_section(holm_terrain *terrain, const char *name, uint64_t size,
                        holm_section_data *section, holm_error *error) {
    *section = (holm_section_data){.size = size};
    memcpy(section->name, name, strlen(name) + 1);
    if (size && !holm_find_section(terrain, name) && terrain->section_count == HOLM_MAX_SECTIONS)
        return FAIL(error, HOLM_ERROR_LIMIT, "a terrain has at most %d sections",
                    HOLM_MAX_SECTIONS);
    return !size || (holm_reserve_sections(terrain, error) &&
                     (section->bytes = holm_allocate_shared(&terrain->heap, size, error)) != NULL);
}

void holm_place_section(holm_terrain *terrain, holm_section_data section) {
    int index;
    if (find_section(terrain, section.name, &index)) {
        const holm_section_data *old = &terrain->sections[index];
        if (old->bytes != section.bytes)
            holm_release_shared(&terrain->heap, old->bytes, section_room(old));
        remove_section(terrain, index);
    }
    terrain->sections_revision = section.revision = ++terrain->revision;
    if (section.size)
        insert_section(terrain, index, &section);
}

bool holm_put_section(holm_terrain *terrain, const char *name, const void *data, size_t size,
                      holm_error *error) {
    holm_section_data section;
    if (!holm_stage_section(terrain, name, size, &section, error))
        return false;
    if (size)
        section.hash =
            holm_hash_section(terrain->cpu, name, memcpy(section.bytes, data, size), size);
    holm_place_section(terrain, section);
    return true;
}

const holm_section_data *holm_find_section(const holm_terrain *terrain, const char *name) {
    int index;
    return name && find_section(terrain, name, &index) ? &terrain->sections[index] : NULL;
}

const void *holm_section(const holm_terrain *terrain, const char *name, size_t *size) {
    const holm_section_data *section = holm_find_section(terrain, name);
    if (size)
        *size = section ? (size_t)section->size : 0;
    return section ? section->bytes : NULL;
}

const char *holm_section_name(const holm_terrain *terrain, int index) {
    return index >= 0 && index < terrain->section_count ? terrain->sections[index].name : NULL;
}

#include "terrain/sections.h"

#include "base/error.h"
#include "base/hash.h"
#include "terrain/settings.h"

#include <string.h>

static const char RESERVED_PREFIX[] = "holm.";

bool holm_reserve_sections(holm_terrain *terrain, holm_error *error) {
    if (!terrain->sections)
        terrain->sections =
            holm_allocate(&terrain->heap, HOLM_MAX_SECTIONS * sizeof *terrain->sections, error);
    return terrain->sections != NULL;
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
    holm_release(&terrain->heap, at->bytes, at->size);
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
    int index;
    bool exists = find_section(terrain, name, &index);
    holm_section_data section = {.size = size};
    if (size) {
        if (!exists && terrain->section_count == HOLM_MAX_SECTIONS)
            return FAIL(error, HOLM_ERROR_LIMIT, "a terrain has at most %d sections",
                        HOLM_MAX_SECTIONS);
        if (holm_reserve_sections(terrain, error))
            section.bytes = holm_allocate(&terrain->heap, size, error);
        if (!section.bytes)
            return false;
        memcpy(section.name, name, strlen(name) + 1);
        memcpy(section.bytes, data, size);
        section.hash = hash_bytes(terrain->cpu, data, size, 0);
    }
    if (exists)
        remove_section(terrain, index);
    if (size)
        insert_section(terrain, index, &section);
    terrain->revision++;
    return true;
}

const void *holm_section(const holm_terrain *terrain, const char *name, size_t *size) {
    int index;
    bool exists = name && find_section(terrain, name, &index);
    if (size)
        *size = exists ? (size_t)terrain->sections[index].size : 0;
    return exists ? terrain->sections[index].bytes : NULL;
}

const char *holm_section_name(const holm_terrain *terrain, int index) {
    return index >= 0 && index < terrain->section_count ? terrain->sections[index].name : NULL;
}

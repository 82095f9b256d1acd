/* The sections of a late joiner's delta, which replace the terrain's. */
#include "base/shared.h"
#include "edit/applier.h"
#include "terrain/changes.h"
#include "terrain/lists.h"
#include "terrain/sections.h"
#include "terrain/settings.h"

/* One that has not changed comes without its bytes. */
static bool take_section(applier *work, holm_section_data *section) {
    holm_terrain *terrain = work->terrain;
    *section = (holm_section_data){.hash = take_uint(&work->in, 8)};
    take_name(&work->in, section->name, HOLM_NAME_SIZE);
    uint64_t size = take_uint(&work->in, 8);
    const uint8_t *bytes =
        size <= bytes_left(&work->in) ? take_bytes(&work->in, (size_t)size) : NULL;
    if (!bytes || work->in.failed || !holm_is_name(section->name) ||
        (work->section_count && strcmp(section[-1].name, section->name) >= 0) ||
        (size &&
         holm_hash_section(terrain->cpu, section->name, bytes, (size_t)size) != section->hash))
        return fail_damaged(work, "a section is impossible");
    const holm_section_data *own = holm_find_section(terrain, section->name);
    if (own && own->hash == section->hash) {
        if (!holm_heap_has_room(&terrain->heap, shared_cost(section_room(own)), work->error))
            return false;
        *section = *own;
        holm_share(&terrain->heap, own->bytes, section_room(own));
        return true;
    }
    if (!size)
        return FAIL(work->error, HOLM_ERROR_CONFLICT,
                    "the section \"%s\" is not in the state that the change was made for",
                    section->name);
    section->size = size;
    section->bytes = holm_allocate_shared(&terrain->heap, size, work->error);
    return section->bytes && memcpy(section->bytes, bytes, (size_t)size);
}

/* The generator is made from it once, when the terrain is. */
static bool check_recipe(const applier *work) {
    const holm_section_data *own = holm_find_section(work->terrain, RECIPE_SECTION);
    bool is_same = !own;
    for (int i = 0; i < work->section_count; i++) {
        if (!strcmp(work->sections[i].name, RECIPE_SECTION))
            is_same = own && own->hash == work->sections[i].hash;
    }
    return is_same || FAIL(work->error, HOLM_ERROR_CONFLICT,
                           "the change is for a terrain that was generated from another recipe");
}

bool holm_take_sections(applier *work) {
    int count = (int)take_uint(&work->in, 2);
    if (count > HOLM_MAX_SECTIONS)
        return fail_damaged(work, "it lists too many sections");
    work->sections = holm_allocate(&work->terrain->heap, SECTION_TABLE_SIZE, work->error);
    bool ok = work->sections != NULL;
    while (ok && work->section_count < count) {
        ok = take_section(work, &work->sections[work->section_count]);
        work->section_count += ok;
    }
    return ok && check_recipe(work) &&
           (holm_find_lists(work->terrain, work->sections, count, work->lists) ||
            fail_damaged(work, "its records are impossible"));
}

/* The applier is left with the old sections, to release. */
holm_change holm_commit_sections(applier *work, record_list old_zones) {
    holm_terrain *terrain = work->terrain;
    holm_section_data *old = terrain->sections;
    int old_count = terrain->section_count;
    terrain->sections_revision = ++terrain->revision;
    terrain->sections = work->sections;
    terrain->section_count = work->section_count;
    for (int i = 0; i < terrain->section_count; i++) {
        if (!terrain->sections[i].revision)
            terrain->sections[i].revision = terrain->revision;
    }
    work->sections = old;
    work->section_count = old_count;
    holm_change change = holm_rules_change_since(terrain, terrain->revision - 1);
    for (record_kind kind = 0; kind < RECORD_KINDS; kind++) {
        record_list before = kind == ZONE_RECORDS ? old_zones : terrain->lists[kind];
        terrain->lists[kind] = work->lists[kind];
        if (before.records != work->lists[kind].records)
            change = merge_changes(change,
                                   holm_log_differences(terrain, kind, before, work->lists[kind]));
    }
    return change;
}

#include "pack/header.h"

#include "base/error.h"
#include "base/hash.h"
#include "pack/patch_codec.h"
#include "terrain/cells.h"
#include "terrain/sections.h"
#include "terrain/settings.h"
#include "terrain/slots.h"
#include "terrain/squares.h"

#include <inttypes.h>

/* The high bit, the line ending and the end-of-file mark show a transfer that took it for text. */
static const uint8_t MAGIC[8] = {0x89, 'H', 'O', 'L', 'M', '\r', '\n', 0x1a};

enum {
    FORMAT_VERSION = 1,
    CHECKED_PREAMBLE_SIZE = 32,
    PREAMBLE_SIZE = CHECKED_PREAMBLE_SIZE + 8,
    LARGEST_MATERIALS = sizeof(holm_settings) + sizeof(holm_cell_table),
    SECTION_SIZE = 17, /* and its name */
    ENTRY_SIZE = 38,
    LARGEST_BODY = 256 << 20
};

void holm_put_geometry(byte_writer *out, const holm_settings *settings) {
    put_uint(out, settings->style, 1);
    put_uint(out, settings->diagonal, 1);
    put_uint(out, settings->has_water, 1);
    put_uint(out, (uint32_t)settings->columns, 4);
    put_uint(out, (uint32_t)settings->rows, 4);
    const double numbers[] = {settings->spacing_x,   settings->spacing_z,   settings->origin_x,
                              settings->origin_z,    settings->height_step, settings->height_offset,
                              settings->water_level, settings->skirt};
    put_bytes(out, numbers, sizeof numbers);
}

static void put_materials(byte_writer *out, const holm_terrain *terrain) {
    const holm_settings *settings = &terrain->settings;
    put_uint(out, (uint64_t)settings->layer_count, 1);
    for (int i = 0; i < settings->layer_count; i++) {
        put_uint(out, settings->layers[i].colour, 3);
        put_name(out, settings->layers[i].name);
    }
    if (is_cell_map(terrain))
        put_uint(out, (uint64_t)terrain->table.count, 1);
    for (const holm_cell_kind *kind = terrain->table.kinds;
         kind < terrain->table.kinds + terrain->table.count; kind++) {
        put_name(out, kind->name);
        put_uint(out, (uint64_t)(kind->is_sunken | kind->blocks_walking << 1), 1);
        put_uint(out, kind->prop, 1);
        put_uint(out, (uint64_t)kind->variant_count, 1);
        for (int i = 0; i < kind->variant_count; i++)
            put_uint(out, kind->colours[i], 3);
    }
}

uint64_t holm_hash_materials(const holm_terrain *terrain, uint64_t seed) {
    uint8_t bytes[LARGEST_MATERIALS];
    byte_writer out = {bytes};
    put_materials(&out, terrain);
    return hash_bytes(terrain->cpu, bytes, (size_t)(out.at - bytes), seed);
}

static bool take_table(byte_reader *in, holm_terrain *terrain, holm_error *error) {
    holm_cell_table table = {.count = (int)take_uint(in, 1)};
    for (int i = 0; i < min_int(table.count, HOLM_MAX_KINDS); i++) {
        holm_cell_kind *kind = &table.kinds[i];
        take_name(in, kind->name, HOLM_NAME_SIZE);
        uint64_t flags = take_uint(in, 1);
        kind->is_sunken = flags & 1;
        kind->blocks_walking = flags & 2;
        kind->prop = (holm_cell_prop)take_uint(in, 1);
        kind->variant_count = (int)take_uint(in, 1);
        for (int variant = 0; variant < min_int(kind->variant_count, HOLM_MAX_VARIANTS); variant++)
            kind->colours[variant] = (uint32_t)take_uint(in, 3);
    }
    holm_error cause;
    if (!holm_check_table(&table, &cause))
        return FAIL(error, HOLM_ERROR_FORMAT, "the header is not valid: %s", cause.message);
    terrain->table = holm_tidy_table(&table);
    return true;
}

static bool take_settings(byte_reader *in, holm_settings *settings, holm_error *error) {
    *settings = (holm_settings){0};
    settings->style = (holm_style)take_uint(in, 1);
    settings->diagonal = (holm_diagonal)take_uint(in, 1);
    settings->has_water = take_uint(in, 1);
    settings->columns = (int32_t)take_uint(in, 4);
    settings->rows = (int32_t)take_uint(in, 4);
    settings->is_endless = !settings->columns && !settings->rows;
    double *numbers[] = {&settings->spacing_x,   &settings->spacing_z,   &settings->origin_x,
                         &settings->origin_z,    &settings->height_step, &settings->height_offset,
                         &settings->water_level, &settings->skirt};
    for (size_t i = 0; i < COUNT_OF(numbers); i++)
        *numbers[i] = take_double(in);
    settings->layer_count = (int)take_uint(in, 1);
    for (int i = 0; i < min_int(settings->layer_count, HOLM_MAX_LAYERS); i++) {
        settings->layers[i].colour = (uint32_t)take_uint(in, 3);
        take_name(in, settings->layers[i].name, HOLM_NAME_SIZE);
    }
    holm_error cause;
    return holm_check_settings(settings, &cause) ||
           FAIL(error, cause.code == HOLM_ERROR_LIMIT ? HOLM_ERROR_LIMIT : HOLM_ERROR_FORMAT,
                "the header is not valid: %s", cause.message);
}

static size_t entry_size(const holm_settings *settings) {
    return ENTRY_SIZE + (settings->is_endless ? sizeof(uint64_t) : 0);
}

size_t holm_header_size(const holm_terrain *terrain, int entry_count) {
    uint8_t materials[LARGEST_MATERIALS];
    byte_writer out = {materials};
    put_materials(&out, terrain);
    size_t size = PREAMBLE_SIZE + 8 + GEOMETRY_SIZE + (size_t)(out.at - materials) + 2 + 4;
    for (int i = 0; i < terrain->section_count; i++)
        size += SECTION_SIZE + strlen(terrain->sections[i].name);
    return size + (size_t)entry_count * entry_size(&terrain->settings);
}

static void put_entry(byte_writer *out, const holm_terrain *terrain,
                      const holm_index_entry *entry) {
    const holm_patch_summary *summary = &entry->patch->summary;
    holm_span span = is_endless(terrain) ? terrain->span : summary->span;
    put_uint(out, patch_key(entry->patch), 8);
    put_uint(out, entry->size, 4);
    put_uint(out, span.low, 2);
    put_uint(out, span.high, 2);
    put_uint(out, summary->layers, 2);
    put_uint(out, summary->hole_squares, 2);
    put_uint(out, summary->cleared_squares, 2);
    put_uint(out, summary->hash, 8);
    put_uint(out, entry->checksum, 8);
    if (is_endless(terrain))
        put_uint(out, notes_of(terrain, entry->patch)->source_hash, 8);
}

void holm_write_header(const holm_terrain *terrain, uint64_t hash, const holm_index_entry *entries,
                       int count, uint8_t *out) {
    const holm_settings *settings = &terrain->settings;
    uint64_t header_size = holm_header_size(terrain, count), file_size = header_size;
    byte_writer body = {out + PREAMBLE_SIZE};
    put_uint(&body, hash, 8);
    holm_put_geometry(&body, settings);
    put_materials(&body, terrain);
    put_uint(&body, (uint64_t)terrain->section_count, 2);
    for (int i = 0; i < terrain->section_count; i++) {
        put_uint(&body, terrain->sections[i].size, 8);
        put_uint(&body, terrain->sections[i].hash, 8);
        put_name(&body, terrain->sections[i].name);
        file_size += terrain->sections[i].size;
    }
    put_uint(&body, (uint64_t)count, 4);
    for (int i = 0; i < count; i++) {
        put_entry(&body, terrain, &entries[i]);
        file_size += entries[i].size;
    }

    size_t body_size = (size_t)header_size - PREAMBLE_SIZE;
    byte_writer preamble = {out};
    put_bytes(&preamble, MAGIC, sizeof MAGIC);
    put_uint(&preamble, FORMAT_VERSION, 4);
    put_uint(&preamble, body_size, 4);
    put_uint(&preamble, file_size, 8);
    put_uint(&preamble, hash_bytes(terrain->cpu, out + PREAMBLE_SIZE, body_size, 0), 8);
    put_uint(&preamble, hash_bytes(terrain->cpu, out, CHECKED_PREAMBLE_SIZE, 0), 8);
}

bool holm_read_range(const holm_reader *reader, uint64_t offset, void *buffer, size_t size,
                     holm_error *error) {
    if (reader->read(reader->context, offset, buffer, size))
        return true;
    holm_set_error(error, HOLM_ERROR_IO, "cannot read %zu bytes at byte %" PRIu64, size, offset);
    if (error && reader->explain)
        reader->explain(reader->context, error);
    return false;
}

static bool fail_header(holm_error *error, const char *cause) {
    return FAIL(error, HOLM_ERROR_FORMAT, "the header is damaged: %s", cause);
}

typedef struct {
    size_t size;
    uint64_t checksum;
} body_extent;

static bool read_preamble(const holm_reader *reader, holm_cpu cpu, body_extent *body,
                          holm_error *error) {
    uint8_t bytes[PREAMBLE_SIZE];
    size_t size = reader->size < sizeof bytes ? (size_t)reader->size : sizeof bytes;
    if (!size)
        return FAIL(error, HOLM_ERROR_FORMAT, "the file is empty");
    if (!holm_read_range(reader, 0, bytes, size, error))
        return false;
    if (memcmp(bytes, MAGIC, size < sizeof MAGIC ? size : sizeof MAGIC) != 0)
        return FAIL(error, HOLM_ERROR_FORMAT, "this is not a .holm file");
    if (size < sizeof bytes)
        return FAIL(error, HOLM_ERROR_FORMAT, "the file is cut short, at %zu bytes", size);

    byte_reader in = {bytes + sizeof MAGIC, bytes + size, false};
    uint64_t version = take_uint(&in, 4);
    body->size = (size_t)take_uint(&in, 4);
    uint64_t file_size = take_uint(&in, 8);
    body->checksum = take_uint(&in, 8);
    if (take_uint(&in, 8) != hash_bytes(cpu, bytes, CHECKED_PREAMBLE_SIZE, 0))
        return fail_header(error, version > FORMAT_VERSION
                                      ? "its checksum is wrong, and it claims a newer version"
                                      : "its checksum is wrong");
    if (version > FORMAT_VERSION)
        return FAIL(error, HOLM_ERROR_VERSION,
                    "the file is of format version %" PRIu64 ", newer than the version %d that "
                    "Holm " HOLM_VERSION " reads; upgrade Holm",
                    version, FORMAT_VERSION);
    if (reader->size != file_size)
        return FAIL(error, HOLM_ERROR_FORMAT,
                    "the file %s: it has %" PRIu64 " bytes, and should have %" PRIu64,
                    reader->size < file_size ? "is cut short" : "goes on past its end",
                    reader->size, file_size);
    if (!version || !body->size || body->size > LARGEST_BODY || body->size > file_size - size)
        return fail_header(error, "its version or size is impossible");
    return true;
}

/* `left` is the bytes of the file that nothing has claimed yet. */
static bool take_sections(byte_reader *in, holm_terrain *terrain, uint64_t *left,
                          holm_error *error) {
    int count = (int)take_uint(in, 2);
    if (count > HOLM_MAX_SECTIONS)
        return fail_header(error, "it lists too many sections");
    if (count && !holm_reserve_sections(terrain, error))
        return false;
    for (int i = 0; i < count; i++) {
        holm_section_data *section = &terrain->sections[i];
        *section = (holm_section_data){.size = take_uint(in, 8)};
        section->hash = take_uint(in, 8);
        take_name(in, section->name, HOLM_NAME_SIZE);
        if (!holm_is_name(section->name) || !section->size || section->size > *left ||
            (i && strcmp(section[-1].name, section->name) >= 0))
            return fail_header(error, "a section's name or size is impossible");
        *left -= section->size;
        terrain->section_count++;
    }
    return true;
}

static bool is_possible_size(const holm_terrain *terrain, const holm_patch *patch, size_t size) {
    square_mask all;
    memset(&all, UINT8_MAX, sizeof all);
    return is_endless(terrain) ? size > sizeof all && size <= holm_squares_size_bound(terrain, &all)
                               : size && size <= holm_patch_size_bound(patch);
}

/* The rest of an entry, after its key. */
static bool take_entry(byte_reader *in, const holm_terrain *terrain, holm_patch *patch,
                       uint64_t offset) {
    holm_patch_summary *summary = &patch->summary;
    patch_notes *notes = notes_of(terrain, patch);
    notes->home = (patch_home){HOME_FILE, (uint32_t)take_uint(in, 4), .offset = offset};
    summary->span.low = (uint16_t)take_uint(in, 2);
    summary->span.high = (uint16_t)take_uint(in, 2);
    summary->layers = (uint16_t)take_uint(in, 2);
    summary->hole_squares = (uint16_t)take_uint(in, 2);
    summary->cleared_squares = (uint16_t)take_uint(in, 2);
    summary->hash = notes->home.hash = take_uint(in, 8);
    notes->home.checksum = take_uint(in, 8);
    if (is_endless(terrain)) {
        summary->span = terrain->span;
        notes->source_hash = take_uint(in, 8);
    }
    return summary->span.low <= summary->span.high && summary->layers &&
           !(summary->layers >> terrain->settings.layer_count) && summary->hash &&
           !(summary->cleared_squares && is_cell_map(terrain)) &&
           summary->hash != notes->source_hash &&
           is_possible_size(terrain, patch, notes->home.size);
}

/* The patches take the file from `offset` to `end`. */
static bool take_index(byte_reader *in, holm_terrain *terrain, uint64_t offset, uint64_t end,
                       holm_error *error) {
    uint64_t count = take_uint(in, 4);
    if (in->failed || bytes_left(in) != count * entry_size(&terrain->settings) ||
        (is_endless(terrain) ? count > MOST_STORED_PATCHES
                             : count != (uint64_t)patch_count(terrain)))
        return fail_header(error, "its index does not fit the terrain's size");
    for (const holm_patch *last = NULL; count--;) {
        holm_tile place = holm_tile_from_key(take_uint(in, 8));
        if (!holds(all_patches(terrain), place.column, place.row))
            return fail_header(error, "an entry of its index is impossible");
        holm_patch *patch = holm_claim_patch(terrain, place.column, place.row, error);
        if (!patch)
            return false;
        if ((last && patch_order(last) >= patch_order(patch)) ||
            !take_entry(in, terrain, patch, offset))
            return fail_header(error, "an entry of its index is impossible");
        offset += notes_of(terrain, patch)->home.size;
        last = patch;
    }
    return offset == end || fail_header(error, "its parts do not add up to the file");
}

static bool take_body(byte_reader *in, const holm_reader *reader, const holm_host *host,
                      holm_header *header, holm_error *error) {
    header->sections_offset = PREAMBLE_SIZE + bytes_left(in);
    uint64_t left = reader->size - header->sections_offset;
    holm_settings settings;
    header->hash = take_uint(in, 8);
    if (!take_settings(in, &settings, error))
        return false;
    /* Before anything that grows with the terrain is allocated. */
    holm_grid grid = holm_make_grid(&settings);
    if (!settings.is_endless &&
        bytes_left(in) < (size_t)grid.x.patches * (size_t)grid.z.patches * ENTRY_SIZE)
        return fail_header(error, "its index does not fit the terrain's size");
    header->terrain = holm_new_terrain(&settings, host, error);
    return header->terrain &&
           (!is_cell_map(header->terrain) || take_table(in, header->terrain, error)) &&
           take_sections(in, header->terrain, &left, error) &&
           take_index(in, header->terrain, reader->size - left, reader->size, error);
}

bool holm_read_header(const holm_reader *reader, const holm_host *host, holm_header *header,
                      holm_error *error) {
    *header = (holm_header){0};
    holm_cpu cpu = holm_choose_cpu(host);
    holm_heap heap;
    body_extent body;
    if (!reader || !reader->read)
        return FAIL(error, HOLM_ERROR_ARGUMENT, "the reader or its function is NULL");
    if (!holm_heap_init(&heap, host, error) || !read_preamble(reader, cpu, &body, error))
        return false;
    uint8_t *bytes = holm_allocate(&heap, body.size, error);
    bool ok =
        bytes && holm_read_range(reader, PREAMBLE_SIZE, bytes, body.size, error) &&
        (hash_bytes(cpu, bytes, body.size, 0) == body.checksum ||
         fail_header(error, "its checksum is wrong")) &&
        take_body(&(byte_reader){bytes, bytes + body.size, false}, reader, host, header, error);
    holm_release(&heap, bytes, body.size);
    if (!ok) {
        holm_destroy(header->terrain);
        header->terrain = NULL;
    }
    return ok;
}

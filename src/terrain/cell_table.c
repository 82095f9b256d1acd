/* The kinds of a cell map, and the sizes that derive from CELL. */
#include "base/error.h"
#include "terrain/cells.h"
#include "terrain/settings.h"

holm_cell_sizes holm_cell_sizes_of(double cell) {
    return (holm_cell_sizes){.cell = cell,
                             .inset = cell / (1 << MAP_SHIFT),
                             .sunk = 0.25 * cell,
                             .wading = 0.5 * cell,
                             .mountain = 1.05 * cell,
                             .peak = 2.2 * cell,
                             .cone_radius = 0.8 * cell,
                             .wall = cell,
                             .soft_block = 0.8 * cell,
                             .ring_radius = 0.4 * cell};
}

holm_legend holm_default_legend(void) {
    static const holm_legend legend = {
        .table = {HOLM_PORTAL + 1,
                  {{"grass", {0x6fae4f, 0x64a447, 0x7cb957}, .variant_count = 3},
                   {"sand", {0xe2cf95}, .variant_count = 1},
                   {"dirt", {0x9c6b43}, .variant_count = 1},
                   {"stone", {0x9a9ea6}, .variant_count = 1},
                   {"snow", {0xeaf2f6}, .variant_count = 1},
                   {"water", {0x4d8fd6}, 1, .is_sunken = true},
                   {"lava", {0xe2592a}, 1, .is_sunken = true, .blocks_walking = true},
                   {"mountain", {0x9c9488, 0x8b8782, 0xada392}, 3, false, true, HOLM_MOUNTAIN_PROP},
                   {"volcano", {0x6e5f5a}, 1, false, true, HOLM_VOLCANO_PROP},
                   {"wall", {0xa9a79f}, 1, false, true, HOLM_WALL_PROP},
                   {"soft block", {0xc09154}, 1, false, true, HOLM_SOFT_BLOCK_PROP},
                   {"portal", {0x8f7bc4}, 1, .prop = HOLM_PORTAL_PROP}}},
        .symbol_count = 14,
        .symbols = {{'.', {.kind = HOLM_GRASS}},
                    {',', {HOLM_GRASS, .variant = 1}},
                    {'"', {HOLM_GRASS, .variant = 2}},
                    {'s', {.kind = HOLM_SAND}},
                    {'d', {.kind = HOLM_DIRT}},
                    {'r', {.kind = HOLM_STONE}},
                    {'*', {.kind = HOLM_SNOW}},
                    {'~', {.kind = HOLM_WATER}},
                    {'!', {.kind = HOLM_LAVA}},
                    {'^', {HOLM_MOUNTAIN, .variant = HOLM_ANY_VARIANT}},
                    {'V', {.kind = HOLM_VOLCANO}},
                    {'#', {.kind = HOLM_WALL}},
                    {'b', {.kind = HOLM_SOFT_BLOCK}},
                    {'O', {.kind = HOLM_PORTAL}}}};
    return legend;
}

holm_cell_table holm_tidy_table(const holm_cell_table *given) {
    holm_cell_table table = {.count = given->count};
    for (int i = 0; i < min_int(table.count, HOLM_MAX_KINDS); i++) {
        holm_cell_kind *kind = &table.kinds[i];
        *kind = given->kinds[i];
        kind->variant_count += !kind->variant_count;
        for (int variant = max_int(kind->variant_count, 0); variant < HOLM_MAX_VARIANTS; variant++)
            kind->colours[variant] = 0;
        kind->blocks_walking |= kind->prop != HOLM_NO_PROP && kind->prop != HOLM_PORTAL_PROP;
    }
    return table;
}

bool holm_check_table(const holm_cell_table *table, holm_error *error) {
    if (table->count < 1 || table->count > HOLM_MAX_KINDS)
        return FAIL(error, HOLM_ERROR_LIMIT, "%d kinds; a cell map has from 1 to %d", table->count,
                    HOLM_MAX_KINDS);
    for (int i = 0; i < table->count; i++) {
        const holm_cell_kind *kind = &table->kinds[i];
        if (!holm_is_name(kind->name))
            return FAIL(error, HOLM_ERROR_ARGUMENT,
                        "kind %d needs a name of 1 to %d bytes of UTF-8 with no control characters",
                        i, HOLM_NAME_SIZE - 1);
        uint32_t colours = 0;
        for (int variant = 0; variant < HOLM_MAX_VARIANTS; variant++)
            colours |= kind->colours[variant];
        if (kind->variant_count < 1 || kind->variant_count > HOLM_MAX_VARIANTS ||
            colours > 0xffffff || (unsigned)kind->prop > HOLM_PORTAL_PROP)
            return FAIL(error, HOLM_ERROR_ARGUMENT,
                        "the kind \"%s\" needs 1 to %d colours as 0xRRGGBB, and a known prop",
                        kind->name, HOLM_MAX_VARIANTS);
    }
    return true;
}

static bool has_cell(const holm_cell_table *table, holm_cell cell) {
    return cell.kind < table->count && cell.variant < table->kinds[cell.kind].variant_count;
}

/* The same wherever and however the map is made. */
static uint8_t variant_at(int column, int row, int count) {
    uint32_t mixed = (uint32_t)column * 0x27d4eb2fu ^ (uint32_t)row * 0x165667b1u;
    return (uint8_t)(((mixed ^ mixed >> 15) * 0x2c1b3c6du >> 16) % (uint32_t)count);
}

bool holm_pack_cells(const holm_cell_table *table, holm_rect map, const holm_cell *in,
                     uint16_t *out, holm_error *error) {
    for (int row = map.row; row < map.row + map.rows; row++) {
        for (int column = map.column; column < map.column + map.columns; column++) {
            holm_cell cell = *in++;
            if (cell.variant == HOLM_ANY_VARIANT && cell.kind < table->count)
                cell.variant = variant_at(column, row, table->kinds[cell.kind].variant_count);
            if (!has_cell(table, cell))
                return FAIL(error, HOLM_ERROR_ARGUMENT,
                            "the cell at column %d, row %d has kind %d and variant %d, which the "
                            "table lacks",
                            column, row, cell.kind, cell.variant);
            *out++ = pack_cell(cell);
        }
    }
    return true;
}

bool holm_are_packed_cells(const holm_cell_table *table, const uint16_t *packed, size_t count) {
    bool ok = true;
    for (size_t i = 0; i < count; i++)
        ok &= packed[i] < 2 * HOLE_BIT && has_cell(table, unpack_cell(packed[i]));
    return ok;
}

const holm_cell_table *holm_cell_table_of(const holm_terrain *terrain) {
    return is_cell_map(terrain) ? &terrain->table : NULL;
}

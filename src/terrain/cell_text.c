/* A cell map from rows of characters. */
#include "base/error.h"
#include "base/list.h"
#include "terrain/cells.h"
#include "terrain/settings.h"

typedef struct {
    const holm_legend *legend;
    int16_t ascii[128]; /* each one's symbol, or −1 */
    holm_heap heap;
    holm_list cells;
    int columns, rows;
    size_t line, first_line, blank_line; /* from 1; the last is 0 until one follows a row */
    holm_error *error;
} parser;

static int find_symbol(const holm_legend *legend, uint32_t character) {
    int found = legend->symbol_count - 1;
    while (found >= 0 && legend->symbols[found].character != character)
        found--;
    return found;
}

static bool fail_character(const parser *work, const char *at, int size, uint32_t character,
                           int column) {
    if (size)
        return FAIL(work->error, HOLM_ERROR_FORMAT,
                    "line %zu, column %d: \"%.*s\" (U+%04X) is not in the legend", work->line,
                    column + 1, size, at, (unsigned)character);
    return FAIL(work->error, HOLM_ERROR_FORMAT,
                "line %zu, column %d: byte 0x%02X is a tab or a control character, or the file is "
                "not UTF-8",
                work->line, column + 1, (unsigned char)*at);
}

static bool check_row(parser *work, int columns) {
    if (work->blank_line)
        return FAIL(work->error, HOLM_ERROR_FORMAT,
                    "line %zu, column 1: a blank line is inside the map", work->blank_line);
    if (!work->rows++) {
        work->columns = columns;
        work->first_line = work->line;
    }
    if (columns > HOLM_MAX_MAP_SIDE || work->rows > HOLM_MAX_MAP_SIDE)
        return FAIL(work->error, HOLM_ERROR_LIMIT,
                    "line %zu: a cell map has at most %d cells a side", work->line,
                    HOLM_MAX_MAP_SIDE);
    return columns == work->columns ||
           FAIL(work->error, HOLM_ERROR_FORMAT,
                "line %zu, column %d: this row has %d cells, and line %zu has %d", work->line,
                min_int(columns, work->columns) + 1, columns, work->first_line, work->columns);
}

/* Blanks at its end are dropped, unless the legend gives a space a meaning. */
static bool take_line(parser *work, const char *at, const char *end) {
    while (end > at && (end[-1] == '\t' || (end[-1] == ' ' && work->ascii[' '] < 0)))
        end--;
    if (at == end) {
        work->blank_line = work->rows && !work->blank_line ? work->line : work->blank_line;
        return true;
    }
    holm_cell *out =
        holm_reserve(&work->cells, &work->heap, sizeof *out, HOLM_MAX_MAP_SIDE + 1, work->error);
    int columns = 0;
    for (int size; out && at < end && columns <= HOLM_MAX_MAP_SIDE; at += size) {
        uint32_t character = 0;
        size = holm_take_character(at, end - at < 4 ? (int)(end - at) : 4, &character);
        int symbol = !size       ? -1
                     : size == 1 ? work->ascii[character]
                                 : find_symbol(work->legend, character);
        if (symbol < 0)
            return fail_character(work, at, size, character, columns);
        out[columns++] = work->legend->symbols[symbol].cell;
    }
    work->cells.count += (size_t)columns;
    return out && check_row(work, columns);
}

static bool take_lines(parser *work, const char *at, const char *end) {
    if (end - at >= 2 &&
        (!memcmp(at, "\xff\xfe", 2) || !memcmp(at, "\xfe\xff", 2) || !at[0] != !at[1]))
        return FAIL(work->error, HOLM_ERROR_FORMAT, "the text is UTF-16; save it as UTF-8");
    if (end - at >= 3 && !memcmp(at, "\xef\xbb\xbf", 3))
        at += 3;
    for (work->line = 1; at < end; work->line++) {
        const char *ending = at;
        while (ending < end && *ending != '\n' && *ending != '\r')
            ending++;
        if (!take_line(work, at, ending))
            return false;
        at = ending + (ending < end) + (end - ending > 1 && ending[0] == '\r' && ending[1] == '\n');
    }
    return work->rows || FAIL(work->error, HOLM_ERROR_FORMAT, "the map has no cells");
}

holm_terrain *holm_parse_cell_map(const char *text, size_t size, const holm_legend *legend,
                                  const holm_cell_map_def *def, holm_error *error) {
    const holm_legend usual = holm_default_legend();
    holm_cell_map_def map = def ? *def : (holm_cell_map_def){0};
    parser work = {legend ? legend : &usual, .error = error};
    if (!text || (unsigned)work.legend->symbol_count > HOLM_MAX_SYMBOLS) {
        holm_set_error(error, HOLM_ERROR_ARGUMENT,
                       "the text is NULL, or symbol_count is out of range");
        return NULL;
    }
    for (uint32_t character = 0; character < COUNT_OF(work.ascii); character++)
        work.ascii[character] = (int16_t)find_symbol(work.legend, character);
    bool ok = holm_heap_init(&work.heap, &map.host, error) && take_lines(&work, text, text + size);
    map.columns = work.columns;
    map.rows = work.rows;
    map.table = &work.legend->table;
    map.cells = work.cells.items;
    holm_terrain *terrain = ok ? holm_create_cell_map(&map, error) : NULL;
    holm_release_list(&work.cells, &work.heap);
    return terrain;
}

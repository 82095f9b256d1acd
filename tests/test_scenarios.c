/* Moving AI's grid maps, against their published optimal lengths. HOLM_CORPUS names the folder that
 * holds them. */
#include "support.h"

#include <glob.h>

enum { SKIPPED = 77, LINE_SIZE = 8192 };

static const char *corpus;

/* Each character is a cell of a cell map, with a wall where it cannot be passed. */
static holm_terrain *read_map(const char *name) {
    char line[LINE_SIZE];
    snprintf(line, sizeof line, "%s/movingai/%s", corpus, name);
    FILE *file = fopen(line, "r");
    assert_non_null(file);
    holm_cell_map_def def = {0};
    while (fgets(line, sizeof line, file) && strncmp(line, "map", 3) != 0) {
        if (!strncmp(line, "height", 6) || !strncmp(line, "width", 5))
            *(line[0] == 'h' ? &def.rows : &def.columns) = (int32_t)strtol(line + 6, NULL, 10);
    }
    holm_cell *cells = calloc((size_t)def.columns * (size_t)def.rows + 1, sizeof *cells);
    for (int row = 0; row < def.rows && fgets(line, sizeof line, file); row++) {
        for (int i = 0; i < def.columns; i++)
            cells[row * def.columns + i].kind = strchr(".GS", line[i]) ? HOLM_GRASS : HOLM_WALL;
    }
    def.cells = cells;
    holm_terrain *map = holm_create_cell_map(&def, NULL);
    free(cells);
    fclose(file);
    return map;
}

/* A line has a bucket, the map's name, its size, the start, the goal and the length. */
static int run_scenarios(const char *path) {
    enum { START = 2, GOAL = 4, LENGTH = 6, NUMBERS };
    FILE *file = fopen(path, "r");
    holm_terrain *map = NULL;
    holm_navigator *navigator = NULL;
    holm_search *search = NULL;
    char line[LINE_SIZE];
    int count = 0;
    assert_non_null(fgets(line, sizeof line, file));
    for (; fgets(line, sizeof line, file) && strtok(line, " \t\r\n"); count++) {
        const char *name = strtok(NULL, " \t");
        double numbers[NUMBERS];
        for (int i = 0; i < NUMBERS; i++)
            numbers[i] = strtod(strtok(NULL, " \t"), NULL);
        if (!map) {
            navigator = holm_create_navigator(map = read_map(name), NULL, NULL);
            search = holm_create_search(navigator, NULL);
        }
        holm_path_def def = {.from = {numbers[START], 0, numbers[START + 1]},
                             .to = {numbers[GOAL], 0, numbers[GOAL + 1]}};
        holm_path found;
        assert_true(holm_find_path(search, &def, &found, NULL));
        assert_int_equal(found.status, HOLM_PATH_COMPLETE);
        assert_near(found.length, numbers[LENGTH], 1e-6);
    }
    holm_destroy_search(search);
    holm_destroy_navigator(navigator);
    holm_destroy(map);
    fclose(file);
    return count;
}

TEST(every_scenario_has_its_published_length) {
    char pattern[LINE_SIZE];
    snprintf(pattern, sizeof pattern, "%s/movingai/*.scen", corpus);
    glob_t files;
    assert_int_equal(glob(pattern, 0, NULL, &files), 0);
    for (size_t i = 0; i < files.gl_pathc; i++) {
        int count = run_scenarios(files.gl_pathv[i]);
        print_message("%s: %d\n", strrchr(files.gl_pathv[i], '/') + 1, count);
        assert_true(count > 0);
    }
    globfree(&files);
}

int main(void) {
    corpus = getenv("HOLM_CORPUS");
    if (!corpus || !*corpus)
        return SKIPPED;
    const struct CMUnitTest tests[] = {cmocka_unit_test(every_scenario_has_its_published_length)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}

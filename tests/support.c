#include "support.h"

#include <dirent.h>
#include <unistd.h>

void check_near(double actual, double expected, double tolerance, const char *text,
                const char *file, int line) {
    if (fabs(actual - expected) <= tolerance)
        return;
    print_error("%s is %.17g, not within %g of %.17g\n", text, actual, tolerance, expected);
    _fail(file, line);
}

void check_error(const holm_error *error, holm_error_code code, const char *words, const char *file,
                 int line) {
    if (error->code == code && strstr(error->message, words))
        return;
    print_error("error %d \"%s\" is not %d \"%s\"\n", error->code, error->message, code, words);
    _fail(file, line);
}

/* Memory is handed out dirty, so that nothing can lean on its being zero. */
static void *allocate(void *context, size_t size, size_t alignment) {
    ledger *book = context;
    if (++book->calls == book->fail_at)
        return NULL;
    book->held += size;
    book->most_held = book->held > book->most_held ? book->held : book->most_held;
    return memset(aligned_alloc(alignment, size), 0xa5, size);
}

static void release(void *context, void *memory, size_t size) {
    ledger *book = context;
    book->held -= size;
    free(memory);
}

holm_host ledger_host(ledger *book) {
    return (holm_host){.allocator = {allocate, release, book}};
}

bool count_down(void *context, double done) {
    assert_true(done >= 0 && done <= 1);
    return --*(int *)context > 0;
}

static char scratch_folder[] = "/tmp/holm-test-XXXXXX";

int enter_scratch_folder(void **state) {
    (void)state;
    return mkdtemp(scratch_folder) ? chdir(scratch_folder) : -1;
}

static int visit_files(int (*visit)(const char *)) {
    DIR *folder = opendir(".");
    int count = 0;
    for (struct dirent *entry; folder && (entry = readdir(folder));) {
        if (strcmp(entry->d_name, ".") != 0 && strcmp(entry->d_name, "..") != 0)
            count += !visit || visit(entry->d_name) == 0;
    }
    if (folder)
        closedir(folder);
    return count;
}

int leave_scratch_folder(void **state) {
    (void)state;
    visit_files(remove);
    return rmdir(scratch_folder);
}

int count_files(void) {
    return visit_files(NULL);
}

void write_file(const char *path, const void *bytes, size_t size) {
    FILE *file = fopen(path, "wb");
    assert_non_null(file);
    assert_int_equal(fwrite(bytes, 1, size, file), size);
    assert_int_equal(fclose(file), 0);
}

void assert_holds_scene(const holm_terrain *terrain, const scene *map) {
    assert_non_null(terrain);
    holm_rect samples = {0, 0, map->settings.columns, map->settings.rows};
    holm_rect cells = scene_cells(map);
    size_t sample_count = (size_t)samples.columns * (size_t)samples.rows;
    size_t cell_count = (size_t)cells.columns * (size_t)cells.rows;
    void *read = malloc(sample_count * HOLM_MAX_LAYERS);
    assert_true(holm_read_samples(terrain, samples, read, NULL));
    assert_memory_equal(read, map->samples, sample_count * sizeof *map->samples);
    assert_true(holm_read_holes(terrain, cells, read, NULL));
    assert_memory_equal(read, map->holes, cell_count);
    assert_true(holm_read_weights(terrain, cells, read, NULL));
    assert_memory_equal(read, map->weights, cell_count * (size_t)map->settings.layer_count);
    free(read);
}

/* Generates an island, saves it, opens it again and queries it, with times. `make demo` runs it. */
#include <holm/holm.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

enum { SIZE = 4097, QUERIES = 200000 };

static double now(void) {
    return (double)clock() / CLOCKS_PER_SEC;
}

static double random_between(double low, double high) {
    static uint64_t state = 1;
    state = state * 6364136223846793005u + 1442695040888963407u;
    return low + (high - low) * (double)(state >> 11) * 0x1p-53;
}

static void report(const char *work, double start, const holm_answer *answers) {
    double each = (now() - start) * 1e9 / QUERIES;
    int hits = 0;
    for (int i = 0; i < QUERIES; i++)
        hits += answers[i] == HOLM_HIT;
    printf("%d %-15s %6.1f ns each, %d hit\n", QUERIES, work, each, hits);
}

static void query(const holm_terrain *island) {
    static holm_point points[QUERIES];
    static holm_ray rays[QUERIES];
    static holm_answer answers[QUERIES];
    for (int i = 0; i < QUERIES; i++) {
        points[i] = (holm_point){random_between(0, SIZE - 1), 0, random_between(0, SIZE - 1)};
        answers[i] = HOLM_MISS;
    }
    double start = now();
    holm_heights(island, points, answers, QUERIES);
    report("heights", start, answers);

    /* Each point looks at the next, from eye height to eye height. */
    for (int i = 0; i < QUERIES; i++) {
        rays[i] = (holm_ray){points[i], points[(i + 1) % QUERIES]};
        rays[i].from.y += 2;
        rays[i].to.y += 2;
    }
    start = now();
    holm_rays_blocked(island, rays, answers, QUERIES);
    report("lines of sight", start, answers);

    holm_hit hit;
    holm_ray from_camera = {{1500, 900, 1500}, {2500, -100, 2500}};
    if (holm_cast_ray(island, &from_camera, &hit) == HOLM_HIT)
        printf("a ray from the camera lands at (%.2f, %.2f, %.2f)\n", hit.point.x, hit.point.y,
               hit.point.z);
}

static int fail(const holm_error *error) {
    fprintf(stderr, "%s\n", error->message);
    return EXIT_FAILURE;
}

int main(int argc, char **argv) {
    const char *path = argc > 1 ? argv[1] : "island.holm";
    holm_error error;

    double start = now();
    holm_terrain *island = holm_generate(&(holm_generate_def){.size = SIZE, .seed = 1}, &error);
    if (!island)
        return fail(&error);
    printf("generated %dx%d samples in %.0f ms, on one thread with %s\n", SIZE, SIZE,
           (now() - start) * 1e3, holm_instruction_set(NULL));

    start = now();
    bool saved = holm_save(island, path, NULL, &error);
    holm_destroy(island);
    if (!saved)
        return fail(&error);
    printf("saved %s in %.0f ms\n", path, (now() - start) * 1e3);

    start = now();
    island = holm_open(path, NULL, &error);
    if (!island)
        return fail(&error);
    holm_info info = holm_describe(island);
    printf(
        "opened it in %.0f ms: heights from %.0f to %.0f m, %.2f bytes a sample with its layers\n",
        (now() - start) * 1e3, info.height_min, info.height_max, (double)info.memory / SIZE / SIZE);

    query(island);
    holm_destroy(island);
    return EXIT_SUCCESS;
}

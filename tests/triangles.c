#include "triangles.h"

static long doubled_area(corner a, corner b, corner c) {
    return (long)(b.row - a.row) * (c.column - a.column) -
           (long)(b.column - a.column) * (c.row - a.row);
}

long add_triangle(triangles *list, corner a, corner b, corner c) {
    size_t held = list->count / 3;
    if (!(held & (held - 1))) {
        corner *grown = realloc(list->corners, (2 * list->count + 3) * sizeof *grown);
        assert_non_null(grown);
        list->corners = grown;
    }
    list->corners[list->count++] = a;
    list->corners[list->count++] = b;
    list->corners[list->count++] = c;
    return doubled_area(a, b, c);
}

static int least(int a, int b) {
    return a < b ? a : b;
}

triangles drawn_triangles(const holm_settings *settings, int size, int level, corner place) {
    static uint16_t vertices[257 * 257][2];
    static uint32_t indices[600000];
    static holm_patch_mesh_def made;
    static holm_patch_mesh mesh;
    if (made.size != size || made.diagonal != settings->diagonal) {
        made = (holm_patch_mesh_def){size, settings->diagonal, false};
        assert_true(holm_make_patch_mesh(&made, &mesh, NULL, NULL, NULL));
        assert_true(mesh.index_count <= COUNT_OF(indices));
        assert_true(holm_make_patch_mesh(&made, &mesh, vertices[0], indices, NULL));
    }
    triangles list = {0};
    const uint32_t *index = indices + mesh.levels[level].first_index;
    for (uint32_t i = 0; i < mesh.levels[level].index_count; i += 3) {
        corner at[3];
        for (int k = 0; k < 3; k++, index++)
            at[k] = (corner){least(place.column + vertices[*index][0], settings->columns - 1),
                             least(place.row + vertices[*index][1], settings->rows - 1)};
        if (doubled_area(at[0], at[1], at[2]))
            add_triangle(&list, at[0], at[1], at[2]);
    }
    return list;
}

static uint64_t edge_key(corner from, corner to) {
    return (uint64_t)from.column << 48 | (uint64_t)from.row << 32 | (uint64_t)to.column << 16 |
           (uint64_t)to.row;
}

static int compare_keys(const void *a, const void *b) {
    return (*(const uint64_t *)a > *(const uint64_t *)b) -
           (*(const uint64_t *)a < *(const uint64_t *)b);
}

static bool is_solid(const scene *map, holm_rect cells, int column, int row) {
    return column >= cells.column && column < cells.column + cells.columns && row >= cells.row &&
           row < cells.row + cells.rows && (!map || scene_has_ground(map, column, row));
}

/* If every triangle turns the same way, and their edges cancel out but for the outline, then the
 * number of them over a point is the outline's winding number: 1 inside, and 0 outside. */
void assert_exact_cover(const triangles *list, const scene *map, holm_rect cells) {
    size_t count = 0, most = list->count + 4 * (size_t)cells.columns * (size_t)cells.rows;
    uint64_t *edges = malloc(most * sizeof *edges), *reversed = malloc(most * sizeof *edges);
    for (const corner *at = list->corners; count < list->count; at += 3) {
        assert_true(doubled_area(at[0], at[1], at[2]) > 0);
        for (int k = 0; k < 3; k++)
            edges[count++] = edge_key(at[k], at[(k + 1) % 3]);
    }
    for (int i = 0; i < cells.columns * cells.rows; i++) {
        int x = cells.column + i % cells.columns, z = cells.row + i / cells.columns;
        const corner around[] = {{x, z}, {x, z + 1}, {x + 1, z + 1}, {x + 1, z}, {x, z}};
        const corner beside[] = {{x - 1, z}, {x, z + 1}, {x + 1, z}, {x, z - 1}};
        for (int k = 0; k < 4 && is_solid(map, cells, x, z); k++) {
            if (!is_solid(map, cells, beside[k].column, beside[k].row))
                edges[count++] = edge_key(around[k + 1], around[k]);
        }
    }
    for (size_t i = 0; i < count; i++)
        reversed[i] = edges[i] << 32 | edges[i] >> 32;
    qsort(edges, count, sizeof *edges, compare_keys);
    qsort(reversed, count, sizeof *edges, compare_keys);
    assert_memory_equal(edges, reversed, count * sizeof *edges);
    free(edges);
    free(reversed);
}

typedef struct {
    double x, z;
} spot;

/* Twice the area of the triangle from an edge to a point: positive on the inner side. */
static double side_of(corner a, corner b, spot at) {
    return (b.row - a.row) * (at.x - a.column) - (b.column - a.column) * (at.z - a.row);
}

static double plane_height(const scene *map, const corner *of, spot at) {
    double sum = 0;
    for (int k = 0; k < 3; k++)
        sum += side_of(of[(k + 1) % 3], of[(k + 2) % 3], at) *
               map->samples[of[k].row * map->settings.columns + of[k].column];
    return sum / (double)doubled_area(of[0], of[1], of[2]) * map->settings.height_step;
}

static double error_in_overlap(const scene *map, const corner *coarse, const corner *fine) {
    spot polygon[16], cut[16];
    int count = 3;
    for (int k = 0; k < 3; k++)
        polygon[k] = (spot){fine[k].column, fine[k].row};
    for (int k = 0; k < 3; k++) {
        int kept = 0;
        for (int i = 0; i < count; i++) {
            spot from = polygon[i], to = polygon[(i + 1) % count];
            double a = side_of(coarse[k], coarse[(k + 1) % 3], from);
            double b = side_of(coarse[k], coarse[(k + 1) % 3], to), t = a / (a * b < 0 ? a - b : 1);
            if (a >= 0)
                cut[kept++] = from;
            if (a * b < 0)
                cut[kept++] = (spot){from.x + (to.x - from.x) * t, from.z + (to.z - from.z) * t};
        }
        memcpy(polygon, cut, (size_t)kept * sizeof *cut);
        count = kept;
    }
    double worst = 0;
    for (int i = 0; i < count; i++)
        worst = fmax(worst, fabs(plane_height(map, coarse, polygon[i]) -
                                 plane_height(map, fine, polygon[i])));
    return worst;
}

double true_error(const triangles *list, const scene *map) {
    holm_diagonal diagonal = map->settings.diagonal;
    double worst = 0;
    for (size_t i = 0; i < list->count; i += 3) {
        const corner *at = &list->corners[i];
        int left = least(at[0].column, least(at[1].column, at[2].column));
        int right = -least(-at[0].column, least(-at[1].column, -at[2].column));
        int far = -least(-at[0].row, least(-at[1].row, -at[2].row));
        for (int z = least(at[0].row, least(at[1].row, at[2].row)); z < far; z++) {
            for (int x = left; x < right; x++) {
                bool on_main = diagonal == HOLM_DIAGONAL_MAIN ||
                               (diagonal == HOLM_DIAGONAL_ALTERNATING && (x + z) % 2 == 0);
                const corner around[] = {{x, z},     {x, z + 1}, {x + 1, z + 1},
                                         {x + 1, z}, {x, z},     {x, z + 1}};
                worst = fmax(worst, error_in_overlap(map, at, around + !on_main));
                worst = fmax(worst, error_in_overlap(map, at, around + 2 + !on_main));
            }
        }
    }
    return worst;
}

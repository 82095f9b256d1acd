/* Kernel: the nearness of several triangles at once. */
#include "body/nearest.h"

HOT_INLINE void measure_all(triangle_list *restrict list, int count, axis line, holm_point move,
                            bool is_sphere) {
    for (int i = 0; i < count; i++) {
        holm_point moved = point_scale(move, list->time[i]);
        triangle face = listed_triangle(list, i);
        nearness near = nearest_to((triangle){point_sub(face.a, moved), point_sub(face.b, moved),
                                              point_sub(face.c, moved), face.up},
                                   &line, is_sphere);
        list_point(&list->offset, i, near.offset);
        list->distance[i] = sqrt(near.squared);
        list->share[i] = near.share;
        list->on_edge[i] = near.on_edge;
    }
}

void KERNEL(holm_measure_triangles)(triangle_list *list, int count, const axis *line,
                                    const holm_point *move) {
    /* Copies fill the last vector. */
    for (int i = count; i < count + LIST_LANES - 1; i++)
        list_triangle(list, i, listed_triangle(list, 0), 0);
    count = (count + LIST_LANES - 1) & -LIST_LANES;
    if (line->squared == 0)
        measure_all(list, count, *line, *move, true);
    else
        measure_all(list, count, *line, *move, false);
}

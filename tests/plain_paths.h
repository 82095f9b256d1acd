/* Walkability from the public queries alone, and Dijkstra's algorithm over it. */
#ifndef HOLM_TEST_PLAIN_PATHS_H
#define HOLM_TEST_PLAIN_PATHS_H

#include "support.h"

typedef struct {
    bool is_free, is_shut[2]; /* the edges to the next cell along x and along z */
    double cost;
} plain_cell;

/* Some navigation cells. All others count as blocked. */
typedef struct {
    holm_rect cells;
    double origin_x, origin_z, side_x, side_z;
    plain_cell *each;
    double *costs; /* from the last spread; infinite where it did not reach */
} plain_map;

/* It knows every obstacle but masks. */
plain_map make_plain_map(const holm_terrain *terrain, const holm_navigator_def *def,
                         holm_rect cells);
void free_plain_map(plain_map *map);

/* Cells here are numbered row by row. −1 for a point outside. */
int plain_index(const plain_map *map, holm_point point);
holm_point plain_centre(const plain_map *map, int index);

/* The cell that a path from or to a point uses, or −1 if there is none that is free. The point is
 * not on a fence. */
int plain_place(const plain_map *map, const holm_terrain *terrain, holm_point point);

/* The least distance between the lines from a to b and from c to d. */
double plain_gap(holm_point a, holm_point b, holm_point c, holm_point d);

/* Infinite if it may not be made. */
double plain_move(const plain_map *map, int index, int x, int z);

void spread_from(plain_map *map, const int *sources, int count);

#endif

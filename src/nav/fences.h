/* Fences where they really are, rather than by the steps that they shut. */
#ifndef HOLM_NAV_FENCES_H
#define HOLM_NAV_FENCES_H

#include "nav/agent.h"
#include "terrain/obstacles.h"

/* Metres that are lost to rounding. A fence that shuts every step from a centre is this near it. */
static inline double fence_slack(const nav_agent *agent) {
    const holm_terrain *terrain = agent->terrain;
    return 2 * terrain->grid.cell_slack *
           (terrain->settings.spacing_x + terrain->settings.spacing_z);
}

/* In metres, from a point and from the nearest point of a line. */
double holm_point_to_fence(const obstacle_fence *fence, holm_point point);
double holm_line_to_fence(const obstacle_fence *fence, holm_point from, holm_point to);

/* Whether a fence lies on the centre of a cell, or between that and a point in or next to it. */
bool holm_is_fenced_off(const nav_agent *agent, holm_point point, nav_cell cell);

#endif

/* What must hold of the triangles in a box, and of footprints, in every style. */
#ifndef HOLM_TEST_AREA_CHECKS_H
#define HOLM_TEST_AREA_CHECKS_H

#include "support.h"

void check_triangles_in_boxes(holm_style style);
void check_footprints(holm_style style);

#endif

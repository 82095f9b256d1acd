/* Holm: game terrain that is built, downloaded and changed at run time.
 *
 * Metres, Y up, right-handed. A zeroed `def` struct, or NULL, means defaults. A call that fails
 * leaves everything as it was and fills the holm_error, which may be NULL. */
#ifndef HOLM_H
#define HOLM_H

#include "holm/base.h"
#include "holm/blocks.h"
#include "holm/cells.h"
#include "holm/coordinates.h"
#include "holm/delta.h"
#include "holm/draw.h"
#include "holm/edit.h"
#include "holm/file.h"
#include "holm/generate.h"
#include "holm/lattice.h"
#include "holm/mesh.h"
#include "holm/mover.h"
#include "holm/obstacles.h"
#include "holm/paint.h"
#include "holm/physics.h"
#include "holm/query.h"
#include "holm/sculptor.h"
#include "holm/shapes.h"
#include "holm/stream.h"
#include "holm/terrain.h"
#include "holm/texture.h"
#include "holm/zones.h"

#endif

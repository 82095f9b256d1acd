/* Binary STL. */
#include "base/point.h"
#include "mesh_export.h"

static bool begin_stl(holm_exporter *exporter, const holm_mesh_totals *totals, void *context,
                      holm_error *error) {
    (void)context;
    struct {
        char title[80];
        uint32_t triangles;
    } header = {"Holm " HOLM_VERSION ": metres, Y up", (uint32_t)(totals->all.indices / 3)};
    return fwrite(&header, sizeof header, 1, exporter->output.file) ||
           holm_fail_system(error, "write");
}

static bool write_part(holm_exporter *exporter, const holm_mesh_part *part, void *context) {
    (void)context;
    holm_batch out = {.file = exporter->output.file};
    const uint32_t *index = part->mesh.indices;
    for (size_t left = part->mesh.index_count / 3; left; left--) {
        float facet[4][3]; /* the normal, and the corners */
        holm_point corners[3];
        for (int k = 0; k < 3; k++) {
            const float *at =
                memcpy(facet[k + 1], part->mesh.positions + 3 * (size_t)*index++, sizeof *facet);
            corners[k] = (holm_point){at[0], at[1], at[2]};
        }
        holm_point normal =
            point_cross(point_sub(corners[1], corners[0]), point_sub(corners[2], corners[0]));
        /* Floats can round the height of a low wall away. */
        normal = point_length(normal) > 0 ? point_unit(normal) : normal;
        facet[0][0] = (float)normal.x;
        facet[0][1] = (float)normal.y;
        facet[0][2] = (float)normal.z;
        add_to_batch(&out, facet, sizeof facet);
        add_to_batch(&out, &(uint16_t){0}, sizeof(uint16_t));
    }
    return flush_batch(&out);
}

bool holm_write_stl(holm_exporter *exporter, holm_error *error) {
    return holm_write_mesh(exporter, &(holm_mesh_format){begin_stl, write_part, NULL, false},
                           error);
}

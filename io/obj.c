/* Wavefront OBJ, with a colour after each position. Numbers are written here, because printf's
 * follow the host's locale. */
#include "base/point.h"
#include "mesh_export.h"

enum {
    LONGEST_VERTEX = 1024,
    COLOUR_PLACES = 3,
    NORMAL_PLACES = 5,
    UV_PLACES = 7,
    MOST_PLACES = 12
};

/* Decimal places that keep a length to a two-thousandth of its unit. */
static int places_for(double unit) {
    return clamp_int((int)ceil(log10(1000 / unit)), 0, MOST_PLACES);
}

static char *put_digits(char *to, uint64_t value, int places) {
    char digits[24];
    int count = 0;
    for (; places && value % 10 == 0; places--)
        value /= 10;
    for (; value || count <= places; value /= 10)
        digits[count++] = (char)('0' + value % 10);
    while (count) {
        if (count == places)
            *to++ = '.';
        *to++ = digits[--count];
    }
    return to;
}

static char *put_number(char *to, double value, int places) {
    static const double powers[] = {1,   1e1, 1e2, 1e3,  1e4,  1e5, 1e6,
                                    1e7, 1e8, 1e9, 1e10, 1e11, 1e12};
    double scaled = fabs(value) * powers[places] + 0.5;
    if (scaled >= 0x1p63)
        return to + sprintf(to, " %.0f", value);
    *to++ = ' ';
    if (value < 0 && scaled >= 1)
        *to++ = '-';
    return put_digits(to, (uint64_t)scaled, places);
}

static char *put_text(char *to, const char *text) {
    while (*text)
        *to++ = *text++;
    return to;
}

/* From the vertex's sample where it has one, which is more exact than a float. */
static holm_point world_position(const holm_exporter *exporter, const holm_mesh *mesh, size_t i) {
    const holm_settings *settings = &exporter->info.settings;
    const float *at = mesh->positions + 3 * i;
    holm_point position =
        point_add(exporter->report.mesh_offset, (holm_point){at[0], at[1], at[2]});
    if (mesh->samples) {
        int column = mesh->samples[2 * i] - exporter->cells.column;
        int row = mesh->samples[2 * i + 1] - exporter->cells.row;
        position.x = settings->origin_x + column * settings->spacing_x;
        position.z = settings->origin_z + row * settings->spacing_z;
    }
    return position;
}

static char *put_vertex(char *to, const holm_exporter *exporter, const int *places,
                        const holm_mesh *mesh, size_t i) {
    holm_point position = world_position(exporter, mesh, i);
    to = put_number(put_text(to, "v"), position.x, places[0]);
    to = put_number(to, position.y, places[1]);
    to = put_number(to, position.z, places[2]);
    if (mesh->normals) {
        for (size_t k = 0; k < 3; k++)
            to = put_number(to, mesh->colours[4 * i + k] / 255.0, COLOUR_PLACES);
        to = put_text(to, "\nvn");
        for (size_t k = 0; k < 3; k++)
            to = put_number(to, mesh->normals[3 * i + k], NORMAL_PLACES);
    }
    if (mesh->uvs) {
        /* OBJ counts from an image's bottom row. */
        to = put_number(put_text(to, "\nvt"), mesh->uvs[2 * i], UV_PLACES);
        to = put_number(to, 1.0 - mesh->uvs[2 * i + 1], UV_PLACES);
    }
    return put_text(to, "\n");
}

static char *put_face(char *to, const holm_mesh_part *part, const uint32_t *corners) {
    *to++ = 'f';
    for (int k = 0; k < 3; k++) {
        char number[16] = "";
        size_t length =
            (size_t)(put_digits(number, part->numbers[corners[k]] + UINT64_C(1), 0) - number);
        for (int repeat = 0; repeat < (part->mesh.normals ? 3 : 1); repeat++) {
            *to++ = repeat ? '/' : ' ';
            memcpy(to, number, sizeof number);
            to += repeat == 1 && !part->mesh.uvs ? 0 : length;
        }
    }
    return put_text(to, "\n");
}

static bool write_part(holm_exporter *exporter, const holm_mesh_part *part, void *context) {
    holm_batch out = {.file = exporter->output.file};
    for (size_t i = 0; i < part->mesh.vertex_count; i++) {
        char *to = (char *)make_room(&out, LONGEST_VERTEX);
        if (is_new_vertex(part, i))
            out.size += (size_t)(put_vertex(to, exporter, context, &part->mesh, i) - to);
    }
    if (exports_blocks(exporter) || exporter->is_cell_map) {
        char name[GROUP_NAME_SIZE], *to = (char *)make_room(&out, LONGEST_VERTEX);
        name_group(exporter, part->group, name);
        out.size += (size_t)(put_text(put_text(put_text(to, "g "), name), "\n") - to);
    }
    for (size_t i = 0; i < part->mesh.index_count; i += 3) {
        char *to = (char *)make_room(&out, LONGEST_VERTEX);
        out.size += (size_t)(put_face(to, part, (const uint32_t *)part->mesh.indices + i) - to);
    }
    return flush_batch(&out);
}

static bool begin_obj(holm_exporter *exporter, const holm_mesh_totals *totals, void *context,
                      holm_error *error) {
    (void)totals;
    (void)context;
    return fputs("# Holm " HOLM_VERSION ": metres, Y up\no terrain\n", exporter->output.file) >=
               0 ||
           holm_fail_system(error, "write");
}

bool holm_write_obj(holm_exporter *exporter, holm_error *error) {
    const holm_settings *settings = &exporter->info.settings;
    int places[] = {places_for(settings->spacing_x), places_for(10 * settings->height_step),
                    places_for(settings->spacing_z)};
    bool ok =
        holm_write_mesh(exporter, &(holm_mesh_format){begin_obj, write_part, places, true}, error);
    exporter->report.mesh_offset = (holm_point){0};
    return ok;
}

#include "stage.h"

#include "../files.h"
#include "../output.h"
#include "base/point.h"
#include "pictures.h"
#include "streaming.h"

#include <epoxy/gl.h>
#include <holm/scatter_file.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

const option STAGE_OPTIONS[] = {
    {"camera", "X,Y,Z", "where to look from (default: where all the land is in view)"},
    {"target", "X,Y,Z", "what to look at"},
    {"fov", "DEGREES", "the vertical field of view (default: 40)"},
    {"area", "X0,Z0,X1,Z1", "load and frame only the patches around this, in metres"},
    {"radius", "M", "stream the terrain, and see this far (default: 3072 cells, if it is vast)"},
    {"with", "FILE", "another terrain to draw too, such as the board under a design's holes"},
    {"figure", "X,Z", "stand a small person there, who wades in a cell map's water"},
    {"path", "X,Z,X,Z", "draw the shortest way from the first place to the second"},
    {"rules", "FILE", "JSON for the trees and rocks, in place of the terrain's own rules"},
    {"sun", "AZIMUTH,ELEVATION", "in degrees; an azimuth of 0 is towards -z, and 90 towards +x"},
    {"haze", "M", "the distance in which haze hides half, or 0 for none"},
    {"pixel-error", "PX", "how far levels of detail may move the ground; 0 for none (default: 1)"},
    {"texture", "LAYER=PNG", "a square image for a layer, by name or number; may be repeated"},
    {"texture-metres", "M", "what one repeat of those covers (default: 4)"},
    {"show", "shaded|colours|levels", "the lit ground, its plain colours, or its levels of detail"},
    {"wireframe", NULL, "draw the triangles' edges too"},
    {"no-paint", NULL, "leave smooth terrain with no weights in its first layer's colour"},
    {"no-objects", NULL, "leave the trees, rocks and fishing spots out"},
    {"no-water", NULL, "leave the water out"},
    {"no-shadows", NULL, "leave the shadows out"},
    {0}};

holm_gl_frame read_frame(const call *given) {
    holm_gl_frame frame = {.mode = (holm_gl_mode)max_int(option_choice(given, "show"), 0),
                           .wireframe = find_option(given, "wireframe"),
                           .no_water = find_option(given, "no-water"),
                           .no_shadows = find_option(given, "no-shadows")};
    double sun[2];
    if (option_numbers(given, "sun", 2, 2, sun)) {
        double azimuth = sun[0] * DEGREE, elevation = sun[1] * DEGREE;
        frame.sun = (holm_point){sin(azimuth) * cos(elevation), sin(elevation),
                                 -cos(azimuth) * cos(elevation)};
    }
    if (option_numbers(given, "haze", 1, 1, &frame.haze_distance) && frame.haze_distance == 0)
        frame.haze_distance = INFINITY;
    frame.full_detail =
        option_numbers(given, "pixel-error", 1, 1, &frame.pixel_error) && frame.pixel_error == 0;
    if (frame.haze_distance < 0 || frame.pixel_error < 0)
        refuse_call(given, "--haze and --pixel-error cannot be negative");
    return frame;
}

holm_camera_def read_camera(const call *given) {
    holm_camera_def def = {.field_of_view = 40};
    bool is_placed = option_point(given, "camera", &def.position);
    if (option_point(given, "target", &def.target) && is_placed &&
        point_length(point_sub(def.target, def.position)) == 0)
        refuse_call(given, "--camera and --target are the same point");
    if (option_positive(given, "fov", &def.field_of_view) && def.field_of_view >= 180)
        refuse_call(given, "--fov must be less than 180");
    return def;
}

static int find_layer(const holm_settings *settings, const char *text, size_t length) {
    for (int layer = 0; layer < settings->layer_count; layer++) {
        char number[16];
        snprintf(number, sizeof number, "%d", layer);
        const char *name = settings->layers[layer].name;
        if ((strlen(name) == length && !strncmp(name, text, length)) ||
            (strlen(number) == length && !strncmp(number, text, length)))
            return layer;
    }
    return -1;
}

static bool read_textures(const call *given, const holm_settings *settings, picture *images,
                          holm_gl_def *def) {
    double metres = 0;
    option_positive(given, "texture-metres", &metres);
    for (int i = 0; nth_option(given, "texture", i); i++) {
        const char *text = nth_option(given, "texture", i), *equals = strchr(text, '=');
        int layer = equals ? find_layer(settings, text, (size_t)(equals - text)) : -1;
        if (layer < 0 || images[layer].pixels) {
            fprintf(stderr,
                    "holm: --texture %s does not start with a layer and =, or repeats one; "
                    "holm info lists the layers\n",
                    text);
            return false;
        }
        picture *image = &images[layer];
        if (!read_picture(equals + 1, image))
            return false;
        def->material_size = i ? def->material_size : image->width;
        if (image->width != def->material_size || image->height != def->material_size) {
            fprintf(stderr, "holm: %s is %dx%d; textures must be square, and all of one size\n",
                    equals + 1, image->width, image->height);
            return false;
        }
        def->materials[layer] = (holm_gl_material){image->pixels, metres};
    }
    return true;
}

/* A block's one material is its author's choice, so blocks are never painted. Nor is a vast
 * terrain, since that would load all of it. */
static holm_gl *start_renderer(const call *given, holm_terrain *terrain, const holm_gl_def *def) {
    holm_info info = holm_describe(terrain);
    bool is_bare = info.used_layers == 1 && info.settings.style == HOLM_STYLE_SMOOTH;
    if (is_bare && !is_vast(terrain) && !find_option(given, "no-paint") && !paint_terrain(terrain))
        return NULL;
    holm_error error;
    holm_gl *gl = holm_gl_create(terrain, def, &error);
    if (!gl)
        report_failure(&error);
    return gl;
}

static bool add_other(const call *given, const char *file, stage *set) {
    call for_other = *given;
    for_other.operands[0] = file;
    set->other = open_terrain(&for_other);
    if (set->other && is_streamed(set->other))
        refuse_call(given, "--with takes a bounded terrain");
    if (set->other)
        set->other_gl = start_renderer(given, set->other, &(holm_gl_def){.host = given->host});
    return set->other_gl;
}

static bool add_growth(const call *given, const holm_terrain *terrain, stage *set) {
    const char *path = find_option(given, "rules");
    holm_scatter_rules rules;
    holm_error error;
    if (!path || holm_read_scatter_rules(path, terrain, &given->host, &rules, &error))
        set->scatter = holm_create_scatter(terrain, path ? &rules : NULL, &error);
    set->plants = set->scatter ? create_growth(terrain, set->scatter, &error) : NULL;
    return set->plants || !report_failure(&error);
}

bool set_stage(const call *given, holm_terrain *terrain, stage *set) {
    holm_settings settings = holm_describe(terrain).settings;
    double at[2], ends[4];
    bool has_path = option_numbers(given, "path", 4, 4, ends);
    bool has_figure = option_numbers(given, "figure", 2, 2, at);
    if (has_figure && !load_for_queries(terrain, (holm_area){at[0], at[1], at[0], at[1]}))
        return false;
    if (has_figure && !place_figure(&set->person, terrain, at[0], at[1]))
        refuse_call(given, "--figure %g,%g has no ground under it", at[0], at[1]);
    if (settings.style == HOLM_STYLE_CELLS && find_option(given, "texture"))
        refuse_call(given, "--texture is for layers, and a cell map has only its kinds' colours");
    holm_gl_def def = {.host = given->host};
    picture images[HOLM_MAX_LAYERS] = {0};
    if (read_textures(given, &settings, images, &def))
        set->gl = start_renderer(given, terrain, &def);
    for (int i = 0; i < HOLM_MAX_LAYERS; i++)
        free(images[i].pixels);
    const char *other = find_option(given, "with");
    return set->gl && (!other || add_other(given, other, set)) &&
           (find_option(given, "no-objects") || add_growth(given, terrain, set)) &&
           (!has_path || find_trail(terrain, set->scatter, ends, &set->way));
}

void clear_stage(const stage *set) {
    free_trail(&set->way);
    destroy_growth(set->plants);
    holm_destroy_scatter(set->scatter);
    holm_gl_destroy(set->gl);
    holm_gl_destroy(set->other_gl);
    holm_destroy(set->other);
}

bool draw_stage(stage *set, const holm_camera *camera, const holm_gl_frame *frame,
                holm_gl_stats *stats) {
    /* Moves the other terrain back by this share of its distance, so that it loses where the two
     * are level. */
    const double yielding = 5e-4;
    enum { OWN_BATCHES = 2 };
    holm_gl_batch batches[OWN_BATCHES + GROWTH_TILES] = {pose_figure(&set->person),
                                                         pose_trail(&set->way, camera)};
    size_t tiles = 0;
    holm_error error;
    if (set->plants && frame->mode == HOLM_GL_SHADED &&
        !show_growth(set->plants, camera, frame->view_radius, batches + OWN_BATCHES, &tiles,
                     &error))
        return !report_failure(&error);
    holm_gl_frame behind = *frame, in_front = *frame;
    in_front.batches = batches;
    in_front.batch_count = OWN_BATCHES + tiles;
    behind.no_sky = true;
    holm_gl_stats more = {0};
    glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT);
    glDepthRange(yielding, 1);
    bool ok = !set->other_gl || holm_gl_draw(set->other_gl, camera, &behind, &more, &error);
    glDepthRange(0, 1);
    if (!ok || !holm_gl_draw(set->gl, camera, &in_front, stats, &error))
        return !report_failure(&error);
    stats->draw_calls += more.draw_calls;
    stats->triangles += more.triangles;
    return true;
}

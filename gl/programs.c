/* Which shader files make up each program. They are written in what GLSL 3.30 and GLSL ES 3.00
 * have in common, and only this file's preamble differs. */
#include "renderer.h"

#include <shaders.h>

enum { MOST_PARTS = 10 };

static const char DESKTOP_PREAMBLE[] = "#version 330 core\n";
static const char ES_PREAMBLE[] =
    "#version 300 es\n"
    "precision highp float; precision highp int; precision highp usampler2D;\n"
    "precision highp sampler2D; precision highp sampler2DArray; precision highp sampler3D;\n"
    "precision highp sampler2DShadow;\n";

typedef struct {
    const char *vertex[MOST_PARTS], *fragment[MOST_PARTS];
} recipe;

#define LIT_PARTS GRAIN_GLSL, SKY_GLSL, WATER_GLSL, MATERIALS_GLSL, LIGHT_GLSL

static const recipe GROUND_RECIPES[][GROUND_PROGRAMS] = {
    [HOLM_STYLE_SMOOTH] = {{{DISPLACE_GLSL, TERRAIN_VERT},
                            {DISPLACE_GLSL, CUT_GLSL, LIT_PARTS, BLEND_GLSL, TERRAIN_FRAG}},
                           {{DISPLACE_GLSL, TERRAIN_VERT}, {CUT_GLSL, PLAIN_FRAG}}},
    [HOLM_STYLE_BLOCKS] = {{{CHUNK_VERT}, {LIT_PARTS, BLOCKS_FRAG}},
                           {{CHUNK_VERT}, {UNCUT_GLSL, PLAIN_FRAG}}},
    [HOLM_STYLE_CELLS] = {{{CHUNK_VERT}, {LIT_PARTS, FACET_GLSL, LATTICE_FRAG}},
                          {{CHUNK_VERT}, {UNCUT_GLSL, PLAIN_FRAG}}}};

static const recipe RECIPES[PROGRAMS] = {
    [BACKDROP_PROGRAM] = {{SCREEN_VERT}, {GRAIN_GLSL, SKY_GLSL, WATER_GLSL, BACKDROP_FRAG}},
    [WATER_DEPTH_PROGRAM] = {{SCREEN_VERT}, {EMPTY_FRAG}},
    [GRAIN_PROGRAM] = {{SCREEN_VERT}, {GRAIN_FRAG}},
    [INSTANCE_PROGRAM] = {{INSTANCE_VERT}, {LIT_PARTS, FACET_GLSL, INSTANCE_FRAG}},
    [PLAIN_INSTANCE_PROGRAM] = {{INSTANCE_VERT}, {EMPTY_FRAG}}};

static const char *const SAMPLERS[UNITS] = {"u_heights", "u_normals", "u_weights", "u_holes",
                                            "u_grain",   "u_images",  "u_shadows"};

static bool attach_shader(const holm_gl *gl, GLuint program, GLenum kind, const char *const *parts,
                          holm_error *error) {
    const char *sources[MOST_PARTS + 1] = {gl->is_desktop ? DESKTOP_PREAMBLE : ES_PREAMBLE};
    int count = 1;
    for (; parts[count - 1]; count++)
        sources[count] = parts[count - 1];
    GLuint shader = glCreateShader(kind);
    glShaderSource(shader, count, sources, NULL);
    glCompileShader(shader);
    GLint compiled;
    char log[sizeof error->message] = "";
    glGetShaderiv(shader, GL_COMPILE_STATUS, &compiled);
    glGetShaderInfoLog(shader, sizeof log, NULL, log);
    glAttachShader(program, shader);
    glDeleteShader(shader);
    return compiled || FAIL(error, HOLM_ERROR_DEVICE, "a shader did not compile: %s", log);
}

bool holm_gl_build_programs(holm_gl *gl, holm_error *error) {
    for (int i = 0; i < PROGRAMS; i++) {
        const recipe *parts =
            i < GROUND_PROGRAMS ? &GROUND_RECIPES[gl->info.settings.style][i] : &RECIPES[i];
        GLuint program = gl->programs[i] = glCreateProgram();
        if (!attach_shader(gl, program, GL_VERTEX_SHADER, parts->vertex, error) ||
            !attach_shader(gl, program, GL_FRAGMENT_SHADER, parts->fragment, error))
            return false;
        GLint linked;
        char log[sizeof error->message] = "";
        glLinkProgram(program);
        glGetProgramiv(program, GL_LINK_STATUS, &linked);
        glGetProgramInfoLog(program, sizeof log, NULL, log);
        if (!linked)
            return FAIL(error, HOLM_ERROR_DEVICE, "a program did not link: %s", log);
        glUseProgram(program);
        for (int unit = 0; unit < UNITS; unit++)
            set_int(program, SAMPLERS[unit], unit);
    }
    return true;
}

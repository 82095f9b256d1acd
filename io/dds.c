/* The normal map as a DDS file, and the weight maps as more of them beside it. */
#include "export.h"
#include "holm/texture.h"

#include <string.h>

typedef struct {
    char magic[4];
    uint32_t size, flags, height, width, top_size, depth, mip_count, reserved[11];
    uint32_t format_size, format_flags;
    char four_cc[4];
    uint32_t bits_and_masks[5], caps, more_caps[4];
} dds_header;

static dds_header make_header(const holm_texture *layout, holm_texel_format format) {
    enum {
        HAS_FIELDS = 0xa1007, /* caps, height, width, pixel format, mip count and linear size */
        HAS_FOUR_CC = 0x4,
        IS_TEXTURE_WITH_MIPS = 0x401008
    };
    return (dds_header){.magic = {'D', 'D', 'S', ' '},
                        .size = sizeof(dds_header) - 4,
                        .flags = HAS_FIELDS,
                        .height = (uint32_t)layout->mips[0].height,
                        .width = (uint32_t)layout->mips[0].width,
                        .top_size = (uint32_t)layout->mips[0].size,
                        .mip_count = (uint32_t)layout->mip_count,
                        .format_size = 32,
                        .format_flags = HAS_FOUR_CC,
                        .four_cc = {'A', 'T', 'I', format == HOLM_BC5 ? '2' : '1'},
                        .caps = IS_TEXTURE_WITH_MIPS};
}

static bool write_map(holm_exporter *exporter, holm_texture_def def, FILE *file,
                      holm_error *error) {
    def.cells = exported_texels(exporter);
    holm_texture layout;
    if (!holm_make_texture(exporter->terrain, &def, &layout, NULL, error))
        return false;
    dds_header header = make_header(&layout, def.format);
    void *bytes = holm_allocate(&exporter->heap, layout.size, error);
    bool ok = bytes && holm_make_texture(exporter->terrain, &def, &layout, bytes, error) &&
              ((fwrite(&header, sizeof header, 1, file) && fwrite(bytes, layout.size, 1, file) &&
                fflush(file) == 0) ||
               holm_fail_system(error, "write"));
    holm_release(&exporter->heap, bytes, layout.size);
    return ok;
}

/* Each holds its file back until those after it are written, so a failure leaves the old set. */
static bool write_weights(holm_exporter *exporter, int number, holm_error *error) {
    int layers = exporter->info.settings.layer_count, count = divide_up(layers, 2);
    if (!holm_report_progress(&exporter->def.progress, (number + 1.0) / (count + 1), error))
        return false;
    if (number == count)
        return true;
    holm_texture_def def = {.map = HOLM_MAP_WEIGHTS,
                            .format = 2 * number + 1 < layers ? HOLM_BC5 : HOLM_BC4,
                            .layers = {2 * number, 2 * number + 1}};
    char path[PATH_CAPACITY + 32];
    int stem = (int)(strlen(exporter->path) - strlen(".dds"));
    snprintf(path, sizeof path, "%.*s_weights%d%s", stem, exporter->path, number,
             exporter->path + stem);
    holm_replacement output;
    if (!holm_begin_replacement(&output, path, error)) {
        holm_name_file(error, path);
        return false;
    }
    bool ok =
        write_map(exporter, def, output.file, error) && write_weights(exporter, number + 1, error);
    return holm_end_replacement(&output, ok, error);
}

bool holm_write_dds(holm_exporter *exporter, holm_error *error) {
    if (exporter->is_cell_map)
        return FAIL(error, HOLM_ERROR_ARGUMENT,
                    "a cell map has no normal or weight maps; its .glb or .obj has the colours");
    return write_map(exporter, (holm_texture_def){.map = HOLM_MAP_NORMALS}, exporter->output.file,
                     error) &&
           write_weights(exporter, 0, error);
}

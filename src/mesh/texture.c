/* A texture is made in tiles, each with its first mips while it is in the cache. What is left of
 * the tiles then makes up a small image, from which the last mips come. */
#include "base/tasks.h"
#include "mesh/mesh_call.h"
#include "mesh/texels.h"
#include "terrain/region.h"

enum { TILE = PATCH_CELLS, TILE_MIPS = 7 /* the last is one block */, LARGEST_SIDE = 1 << 16 };

typedef struct {
    const holm_terrain *terrain;
    holm_texture_def def;
    holm_texture layout;
    uint8_t *bytes;
    uint8_t *scratch; /* a tile and its mips, for each worker */
    uint8_t *planes;  /* likewise: a tile of ground that is not in memory, if there is any */
    size_t plane_size;
    long failures;
    texel_image rest; /* mip TILE_MIPS − 1, if there are more */
} texture_job;

static int channels_of(holm_texel_format format) {
    return format == HOLM_BC5 || format == HOLM_RG8 ? 2 : 1;
}

static bool is_compressed(holm_texel_format format) {
    return format == HOLM_BC5 || format == HOLM_BC4;
}

static size_t row_size(holm_texel_format format, int width) {
    int size = is_compressed(format) ? divide_up(width, BC_SIDE) * BC4_BYTES : width;
    return (size_t)size * (size_t)channels_of(format);
}

static size_t row_count(holm_texel_format format, int height) {
    return (size_t)(is_compressed(format) ? divide_up(height, BC_SIDE) : height);
}

/* Room for an image and all its mips, in both channels. */
static size_t chain_size(int columns, int rows) {
    return MAP_CHANNELS * (2 * (size_t)columns * (size_t)rows + HOLM_MAX_MIPS);
}

static texel_image image_at(uint8_t *memory, int channels, int columns, int rows) {
    size_t pitch = (size_t)columns;
    return (texel_image){{memory, memory + pitch * (size_t)rows}, channels, columns, rows, pitch};
}

static texel_image part_of(texel_image image, holm_rect part) {
    for (int channel = 0; channel < MAP_CHANNELS; channel++)
        image.planes[channel] += (size_t)part.row * image.pitch + (size_t)part.column;
    image.columns = part.columns;
    image.rows = part.rows;
    return image;
}

/* The next mip, in the memory that follows. */
static texel_image halve(holm_cpu cpu, const texel_image *image) {
    texel_image half = image_at(image->planes[1] + image->pitch * (size_t)image->rows,
                                image->channels, (image->columns + 1) / 2, (image->rows + 1) / 2);
    DISPATCH(cpu, holm_halve_image)(image, &half);
    return half;
}

static void write_mip(const texture_job *job, texel_image image, int mip, int column, int row) {
    holm_texel_format format = job->def.format;
    int width = job->layout.mips[mip].width;
    image.columns = min_int(image.columns, width - column);
    image.rows = min_int(image.rows, job->layout.mips[mip].height - row);
    if (image.columns <= 0 || image.rows <= 0)
        return;
    size_t pitch = row_size(format, width);
    uint8_t *out = job->bytes + job->layout.mips[mip].offset + row_count(format, row) * pitch +
                   row_size(format, column);
    if (is_compressed(format))
        DISPATCH(job->terrain->cpu, holm_compress_image)(&image, out, pitch);
    else
        DISPATCH(job->terrain->cpu, holm_interleave_image)(&image, out, pitch);
}

static void repeat_edges(const texel_image *image, int columns, int rows) {
    for (int channel = 0; channel < image->channels; channel++) {
        uint8_t *line = image->planes[channel];
        for (int row = 0; row < image->rows; row++, line += image->pitch) {
            if (row >= rows)
                memcpy(line, line - image->pitch, (size_t)image->columns);
            else if (columns < image->columns)
                memset(line + columns, line[columns - 1], (size_t)(image->columns - columns));
        }
    }
}

/* The cells that a rectangle of texels is made from. */
static holm_rect source_cells(const holm_terrain *terrain, holm_rect texels) {
    holm_rect all = all_cells(terrain);
    texels.column = min_int(texels.column, all.column + all.columns - 1);
    texels.row = min_int(texels.row, all.row + all.rows - 1);
    return holm_intersect(texels, all);
}

static bool compute_piece(const texture_job *job, holm_rect cells, uint8_t *plane,
                          const texel_image *image) {
    const holm_terrain *terrain = job->terrain;
    holm_map map = job->def.map;
    if (!(map == HOLM_MAP_NORMALS
              ? holm_read_samples(terrain, samples_of(cells), (uint16_t *)plane, NULL)
          : map == HOLM_MAP_HOLES ? holm_read_holes(terrain, cells, plane, NULL)
                                  : holm_read_weights(terrain, cells, plane, NULL)))
        return false;
    DISPATCH(terrain->cpu, holm_draw_plane)(terrain, &job->def, plane, image);
    return true;
}

static void draw_tile(texture_job *job, holm_rect texels, int worker, const texel_image *image) {
    const holm_terrain *terrain = job->terrain;
    holm_rect cells = source_cells(terrain, texels), patches = patches_of(cells);
    for (int i = 0; i < (int)area_of(patches); i++) {
        int column = patches.column + i % patches.columns, row = patches.row + i / patches.columns;
        holm_rect part = holm_intersect(cells, holm_patch_cells(&terrain->grid, column, row));
        texel_image piece =
            part_of(*image, (holm_rect){part.column - cells.column, part.row - cells.row,
                                        part.columns, part.rows});
        if (patch_at(terrain, column, row)->samples)
            DISPATCH(terrain->cpu, holm_draw_map)
        (terrain, &job->def, part.column, part.row, &piece);
        else if (!compute_piece(job, part, job->planes + (size_t)worker * job->plane_size, &piece))
            add_atomically(&job->failures, 1);
    }
    repeat_edges(image, cells.columns, cells.rows);
}

static void make_tile(void *data, int item, int worker) {
    texture_job *job = data;
    holm_rect all = job->def.cells;
    int across = divide_up(all.columns, TILE);
    int column = item % across * TILE, row = item / across * TILE;
    holm_rect texels =
        holm_intersect(all, (holm_rect){all.column + column, all.row + row, TILE, TILE});
    texel_image image = image_at(job->scratch + (size_t)worker * chain_size(TILE, TILE),
                                 channels_of(job->def.format), texels.columns, texels.rows);
    draw_tile(job, texels, worker, &image);
    for (int mip = 0; mip < min_int(job->layout.mip_count, TILE_MIPS); mip++) {
        image = mip ? halve(job->terrain->cpu, &image) : image;
        write_mip(job, image, mip, column >> mip, row >> mip);
    }
    if (job->layout.mip_count <= TILE_MIPS)
        return;
    texel_image place =
        part_of(job->rest, (holm_rect){column >> (TILE_MIPS - 1), row >> (TILE_MIPS - 1), 0, 0});
    for (int channel = 0; channel < image.channels; channel++) {
        for (size_t i = 0; i < (size_t)image.rows; i++)
            memcpy(place.planes[channel] + i * place.pitch, image.planes[channel] + i * image.pitch,
                   (size_t)image.columns);
    }
}

static bool fill_texture(texture_job *job, holm_error *error) {
    const holm_terrain *terrain = job->terrain;
    holm_rect cells = job->def.cells, source = source_cells(terrain, cells), patches;
    if (!is_endless(terrain) && !holm_find_region(terrain, source, CELLS, job, &patches, error))
        return false;
    if (any_absent(terrain, patches_of(source)))
        job->plane_size =
            (size_t)heap_cost((uint64_t)PATCH_SAMPLES * PATCH_SAMPLES *
                              (uint64_t)max_int(terrain->settings.layer_count, sizeof(uint16_t)));
    int tiles = divide_up(cells.columns, TILE) * divide_up(cells.rows, TILE);
    int rest_columns = divide_up(cells.columns, 1 << (TILE_MIPS - 1));
    int rest_rows = divide_up(cells.rows, 1 << (TILE_MIPS - 1));
    size_t workers = (size_t)holm_worker_count(&terrain->tasks, tiles);
    size_t tiles_size = workers * (chain_size(TILE, TILE) + job->plane_size);
    size_t size = tiles_size + chain_size(rest_columns, rest_rows);
    holm_heap heap = heap_beside(terrain);
    job->scratch = holm_allocate(&heap, size, error);
    if (!job->scratch)
        return false;
    job->planes = job->scratch + workers * chain_size(TILE, TILE);
    job->rest =
        image_at(job->scratch + tiles_size, channels_of(job->def.format), rest_columns, rest_rows);
    holm_run_items(&terrain->tasks, make_tile, job, 0, tiles);
    for (int mip = TILE_MIPS; mip < job->layout.mip_count; mip++) {
        job->rest = halve(terrain->cpu, &job->rest);
        write_mip(job, job->rest, mip, 0, 0);
    }
    holm_release(&heap, job->scratch, size);
    return !job->failures ||
           FAIL(
               error, HOLM_ERROR_NOT_LOADED,
               "some of the ground is not loaded, and cannot be computed: the host's store has its "
               "edits, or the generator failed");
}

static bool check_sides(int width, int height, holm_error *error) {
    return (width > 0 && height > 0 && width <= LARGEST_SIDE && height <= LARGEST_SIDE) ||
           FAIL(error, HOLM_ERROR_ARGUMENT, "a texture has from 1 to %d texels a side, not %dx%d",
                LARGEST_SIDE, width, height);
}

static bool check_def(const holm_terrain *terrain, const holm_texture_def *def, holm_error *error) {
    if ((unsigned)def->map > HOLM_MAP_HOLES || (unsigned)def->format > HOLM_R8)
        return FAIL(error, HOLM_ERROR_ARGUMENT, "the map or the format is unknown");
    int channels = channels_of(def->format);
    if (def->map != HOLM_MAP_WEIGHTS && channels != (def->map == HOLM_MAP_NORMALS ? 2 : 1))
        return FAIL(error, HOLM_ERROR_ARGUMENT,
                    "normals need HOLM_BC5 or HOLM_RG8, and holes HOLM_BC4 or HOLM_R8");
    for (int i = 0; def->map == HOLM_MAP_WEIGHTS && i < channels; i++) {
        if (def->layers[i] < -1 || def->layers[i] >= terrain->settings.layer_count)
            return FAIL(error, HOLM_ERROR_ARGUMENT, "there is no layer %d; the terrain has %d",
                        def->layers[i], terrain->settings.layer_count);
    }
    holm_rect cells = def->cells;
    if (!holds(all_cells(terrain), cells.column, cells.row))
        return FAIL(error, HOLM_ERROR_ARGUMENT, "column %d, row %d is not a cell of the terrain",
                    cells.column, cells.row);
    return check_sides(cells.columns, cells.rows, error);
}

static bool lay_out(const holm_texture_def *def, holm_texture *layout, holm_error *error) {
    int columns = def->cells.columns, rows = def->cells.rows;
    int most_mips = highest_bit((uint32_t)max_int(columns, rows)) + 1;
    if (def->mip_count < 0 || def->mip_count > most_mips)
        return FAIL(error, HOLM_ERROR_ARGUMENT, "%dx%d texels have from 1 to %d mips, not %d",
                    columns, rows, most_mips, def->mip_count);
    *layout = (holm_texture){.mip_count = def->mip_count ? def->mip_count : most_mips};
    for (int i = 0; i < layout->mip_count; i++) {
        int width = max_int(columns >> i, 1), height = max_int(rows >> i, 1);
        uint64_t size = (uint64_t)row_size(def->format, width) * row_count(def->format, height);
        if (size > SIZE_MAX - layout->size)
            return FAIL(error, HOLM_ERROR_LIMIT, "the texture is larger than memory can be");
        layout->mips[i].width = width;
        layout->mips[i].height = height;
        layout->mips[i].offset = layout->size;
        layout->mips[i].size = (size_t)size;
        layout->size += (size_t)size;
    }
    return true;
}

bool holm_make_texture(const holm_terrain *terrain, const holm_texture_def *def,
                       holm_texture *texture, void *bytes, holm_error *error) {
    if (!terrain || !texture)
        return FAIL(error, HOLM_ERROR_ARGUMENT, "the terrain or the texture is NULL");
    if (is_cell_map(terrain))
        return FAIL(error, HOLM_ERROR_ARGUMENT,
                    "a cell map has no normal or weight maps; see holm_make_cell_image");
    texture_job job = {
        .terrain = terrain, .def = def ? *def : (holm_texture_def){0}, .bytes = bytes};
    if (!check_not_whole(terrain, job.def.cells, error))
        return false;
    if (is_unset(job.def.cells))
        job.def.cells = (holm_rect){0, 0, divide_up(terrain->grid.x.cells, BC_SIDE) * BC_SIDE,
                                    divide_up(terrain->grid.z.cells, BC_SIDE) * BC_SIDE};
    if (!check_def(terrain, &job.def, error) || !lay_out(&job.def, &job.layout, error) ||
        (bytes && !fill_texture(&job, error)))
        return false;
    *texture = job.layout;
    return true;
}

bool holm_compress_texels(const uint8_t *texels, int32_t width, int32_t height,
                          holm_texel_format format, void *blocks, const holm_host *host,
                          holm_error *error) {
    if (!texels || !blocks || !is_compressed(format))
        return FAIL(error, HOLM_ERROR_ARGUMENT,
                    "an array is NULL, or the format is not BC4 or BC5");
    if (!check_sides(width, height, error))
        return false;
    holm_cpu cpu = holm_choose_cpu(host);
    size_t pitch = row_size(format, width);
    if (format == HOLM_BC5) {
        DISPATCH(cpu, holm_compress_pairs)(texels, width, height, blocks, pitch);
    } else {
        texel_image image = {{(uint8_t *)texels}, 1, width, height, (size_t)width};
        DISPATCH(cpu, holm_compress_image)(&image, blocks, pitch);
    }
    return true;
}

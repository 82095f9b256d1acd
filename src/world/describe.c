/* A terrain's facts, and the hash of its content. */
#include "base/hash.h"
#include "pack/header.h"

static uint64_t hash_named(holm_cpu cpu, uint64_t hash, uint64_t number, const char *name) {
    uint8_t bytes[sizeof number + HOLM_NAME_SIZE];
    byte_writer out = {bytes};
    put_uint(&out, number, sizeof number);
    put_name(&out, name);
    return hash_bytes(cpu, bytes, (size_t)(out.at - bytes), hash);
}

/* An endless terrain may use any. */
static uint32_t used_layers(const holm_terrain *terrain) {
    uint32_t layers = 0;
    for (int i = 0; i < terrain->settings.layer_count; i++)
        layers |= (uint32_t)(terrain->totals.with_layer[i] > 0 || is_endless(terrain)) << i;
    return layers;
}

static uint64_t content_hash(const holm_terrain *terrain) {
    uint8_t geometry[GEOMETRY_SIZE];
    holm_put_geometry(&(byte_writer){geometry}, &terrain->settings);
    uint64_t hash = hash_bytes(terrain->cpu, geometry, sizeof geometry, terrain->totals.hash);
    if (is_cell_map(terrain))
        hash = holm_hash_materials(terrain, hash);
    for (int i = 0; !is_cell_map(terrain) && i < terrain->settings.layer_count; i++) {
        const holm_layer *layer = &terrain->settings.layers[i];
        if (used_layers(terrain) >> i & 1)
            hash = hash_named(terrain->cpu, hash, layer->colour, layer->name);
    }
    for (int i = 0; i < terrain->section_count; i++)
        hash = hash_named(terrain->cpu, hash, terrain->sections[i].hash, terrain->sections[i].name);
    return hash;
}

holm_info holm_describe(const holm_terrain *terrain) {
    holm_span span = terrain->span;
    return (holm_info){.settings = terrain->settings,
                       .cells = public_cells(terrain),
                       .samples = all_samples(terrain),
                       .base = steps_to_height(&terrain->grid, terrain->base),
                       .height_min = steps_to_height(&terrain->grid, span.low),
                       .height_max = steps_to_height(&terrain->grid, span.high),
                       .has_holes = terrain->totals.with_holes > 0,
                       .used_layers = used_layers(terrain),
                       .hash = content_hash(terrain),
                       .memory = terrain->heap.used};
}

const char *holm_material_name(const holm_terrain *terrain, int material) {
    const holm_settings *settings = &terrain->settings;
    if (is_cell_map(terrain))
        return material >= 0 && material < terrain->table.count
                   ? terrain->table.kinds[material].name
                   : NULL;
    return material >= 0 && material < settings->layer_count ? settings->layers[material].name
                                                             : NULL;
}

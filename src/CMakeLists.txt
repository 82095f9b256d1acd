# Compiled once for each instruction set.
set(kernels
    base/hash.c
    terrain/pyramid_build.c
    query/height.c query/surface.c query/ray.c query/ray_batch.c
    body/contacts.c body/gather.c body/sweep.c
    pack/plane_decode.c pack/plane_encode.c pack/predictor_fit.c pack/rans_encode.c
    mesh/block_compress.c mesh/level_error.c mesh/texels.c
    edit/paint_cells.c
    generate/island.c)

holm_add_objects(holm_objects ${kernels}
    base/cpu.c base/disk.c base/error.c base/heap.c base/tasks.c base/vector/shuffles.c
    terrain/build.c terrain/changes.c terrain/coordinates.c terrain/create.c terrain/holes.c terrain/patch.c
    terrain/pyramid.c terrain/rect.c terrain/region.c terrain/samples.c terrain/sections.c terrain/settings.c
    terrain/terrain.c terrain/weights.c
    query/child_order.c query/dispatch.c query/segment.c
    body/box.c body/closest.c body/height_field.c body/mover.c body/shapes.c body/support.c
    body/triangles.c
    pack/header.c pack/histogram.c pack/patch_codec.c
    mesh/camera.c mesh/chunk.c mesh/draw_list.c mesh/lod.c mesh/patch_mesh.c mesh/tessellate.c
    mesh/texture.c
    edit/paint.c
    generate/generate.c
    world/describe.c world/open.c world/paths.c world/save.c)
set(object_targets holm_objects)

include(CheckCSourceCompiles)
check_c_source_compiles([[
    #if !defined(__x86_64__) && !defined(_M_X64)
    #error
    #endif
    int main(void) { return 0; }]] HOLM_TARGET_IS_X86_64)
if(HOLM_TARGET_IS_X86_64)
    holm_add_objects(holm_objects_avx2 ${kernels})
    list(APPEND object_targets holm_objects_avx2)
    target_compile_definitions(holm_objects PRIVATE HOLM_HAS_AVX2_KERNELS)
    target_compile_definitions(holm_objects_avx2 PRIVATE HOLM_HAS_AVX2_KERNELS HOLM_COMPILING_AVX2)
    target_compile_options(holm_objects_avx2 PRIVATE
        "$<IF:$<BOOL:${MSVC}>,/arch:AVX2,-mavx2;-mbmi;-mbmi2;-mpopcnt>")
endif()

# The header is copied out of its folder, so that a cross build sees none of the host's others.
find_path(HOLM_XXHASH_DIR xxhash.h PATHS /usr/include REQUIRED NO_CMAKE_FIND_ROOT_PATH)
configure_file(${HOLM_XXHASH_DIR}/xxhash.h ${PROJECT_BINARY_DIR}/xxhash/xxhash.h COPYONLY)

set(objects "")
foreach(target ${object_targets})
    target_include_directories(${target} SYSTEM PRIVATE ${PROJECT_BINARY_DIR}/xxhash)
    list(APPEND objects $<TARGET_OBJECTS:${target}>)
endforeach()

holm_add_library(holm ${objects})
if(UNIX)
    foreach(form ${holm_forms})
        target_link_libraries(${form} PUBLIC m PRIVATE pthread)
    endforeach()
endif()

if(HOLM_SHARED AND (HOLM_IO OR HOLM_GL))
    holm_add_objects(holm_helpers base/disk.c base/error.c base/heap.c terrain/rect.c)
endif()

find_package(PkgConfig REQUIRED)
pkg_check_modules(PNG REQUIRED libpng zlib)
pkg_check_modules(JANSSON REQUIRED jansson)
pkg_check_modules(EXR REQUIRED OpenEXR>=3.1)
# Only the C library: the C++ ones would slow every start of the tool.
list(FILTER EXR_LINK_LIBRARIES INCLUDE REGEX OpenEXRCore)

holm_add_objects(holm_io_objects
    dds.c download.c elevation.c export.c export_rows.c exr.c glb.c height_range.c height_scale.c
    import.c import_urls.c mesh_export.c mesh_export_blocks.c mesh_export_patches.c
    mesh_export_props.c obj.c png.c raster.c raw.c splat.c stl.c value_range.c voids.c)
target_include_directories(holm_io_objects SYSTEM PRIVATE
    ${PNG_INCLUDE_DIRS} ${EXR_INCLUDE_DIRS} ${JANSSON_INCLUDE_DIRS})

target_sources(holm_io_objects PRIVATE
    cell_import.c json.c legend.c script.c script_brushes.c tiled.c whole_file.c)

target_sources(holm_io_objects PRIVATE recipe.c scatter_rules.c script_objects.c)

target_sources(holm_io_objects PRIVATE loading.c patch_file.c script_shapes.c)

if(HOLM_HTTP)
    holm_load_on_demand(holm_io_objects CURL libcurl>=7.85)
    target_sources(holm_io_objects PRIVATE http.c prefetch.c transfer.c web_reader.c)
else()
    target_sources(holm_io_objects PRIVATE no_http.c)
endif()

if(HOLM_GDAL)
    holm_load_on_demand(holm_io_objects GDAL gdal)
    target_sources(holm_io_objects PRIVATE gdal_library.c georeference.c geotiff_write.c survey.c)
endif()

holm_add_library(holm_io $<TARGET_OBJECTS:holm_io_objects>)
foreach(form ${holm_forms})
    target_link_libraries(${form} PRIVATE
        ${PNG_LINK_LIBRARIES} ${EXR_LINK_LIBRARIES} ${JANSSON_LINK_LIBRARIES} ${CMAKE_DL_LIBS}
        pthread)
endforeach()
holm_link_core(holm_io)
# ASan fails on GDAL's exceptions unless the C++ runtime was there when the program started.
string(TOUPPER "${CMAKE_BUILD_TYPE}" build_type)
if(HOLM_GDAL AND "${CMAKE_C_FLAGS} ${CMAKE_C_FLAGS_${build_type}}" MATCHES "-fsanitize=[a-z,-]*address")
    target_link_libraries(holm_io PRIVATE -Wl,--no-as-needed stdc++)
endif()

find_package(PkgConfig REQUIRED)
pkg_check_modules(PNG REQUIRED libpng)
pkg_check_modules(EXR REQUIRED OpenEXR>=3.1)
# Only the C library: the C++ ones would slow every start of the tool.
list(FILTER EXR_LINK_LIBRARIES INCLUDE REGEX OpenEXRCore)

holm_add_objects(holm_io_objects
    elevation.c export.c exr.c height_range.c height_scale.c import.c png.c raster.c raw.c splat.c
    value_range.c voids.c)
target_include_directories(holm_io_objects SYSTEM PRIVATE ${PNG_INCLUDE_DIRS} ${EXR_INCLUDE_DIRS})

if(HOLM_GDAL)
    pkg_check_modules(GDAL REQUIRED gdal)
    # It is loaded by the name of its major version, which outlives an update.
    list(GET GDAL_LINK_LIBRARIES 0 gdal_link)
    file(REAL_PATH ${gdal_link} gdal_file)
    string(REGEX REPLACE "(\\.so\\.[0-9]+)[0-9.]*$" "\\1" gdal_file ${gdal_file})
    target_sources(holm_io_objects PRIVATE gdal_library.c georeference.c geotiff_write.c survey.c)
    target_include_directories(holm_io_objects SYSTEM PRIVATE ${GDAL_INCLUDE_DIRS})
    target_compile_definitions(holm_io_objects PRIVATE HOLM_GDAL_LIBRARY="${gdal_file}")
endif()

holm_add_library(holm_io $<TARGET_OBJECTS:holm_io_objects>)
foreach(form ${holm_forms})
    target_link_libraries(${form} PRIVATE ${PNG_LINK_LIBRARIES} ${EXR_LINK_LIBRARIES} ${CMAKE_DL_LIBS})
endforeach()
target_link_libraries(holm_io PUBLIC holm)
# ASan fails on GDAL's exceptions unless the C++ runtime was there when the program started.
string(TOUPPER "${CMAKE_BUILD_TYPE}" build_type)
if(HOLM_GDAL AND "${CMAKE_C_FLAGS} ${CMAKE_C_FLAGS_${build_type}}" MATCHES "-fsanitize=[a-z,-]*address")
    target_link_libraries(holm_io PRIVATE -Wl,--no-as-needed stdc++)
endif()
if(HOLM_SHARED)
    # The shared core exports only its public functions, so this links the helpers in again.
    holm_add_objects(holm_io_helpers ../src/base/disk.c ../src/base/error.c ../src/base/heap.c)
    target_sources(holm_io_shared PRIVATE $<TARGET_OBJECTS:holm_io_helpers>)
    target_link_libraries(holm_io_shared PUBLIC holm_shared)
endif()

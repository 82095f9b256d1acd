enable_language(CXX)
find_package(PkgConfig REQUIRED)
pkg_check_modules(BULLET REQUIRED IMPORTED_TARGET bullet)
pkg_check_modules(BENCH_PNG REQUIRED IMPORTED_TARGET libpng)
pkg_check_modules(LERC REQUIRED IMPORTED_TARGET Lerc)
find_package(embree 3 REQUIRED)

find_path(JXL_INCLUDE_DIR jxl/encode.h HINTS ${HOLM_PEERS}/include REQUIRED)
find_library(JXL_LIBRARY jxl HINTS ${HOLM_PEERS}/lib REQUIRED)

add_executable(holm_bench
    bodies.cpp bullet.cpp codecs.cpp drawing.cpp embree.cpp files.cpp holm.cpp main.cpp queries.cpp scene.cpp
    stb_dxt.cpp textures.cpp worlds.cpp
    block_meshes.cpp
    lattice.cpp)
holm_set_options(holm_bench)
target_compile_features(holm_bench PRIVATE cxx_std_17)
target_sources(holm_bench PRIVATE block_queries.cpp)
target_include_directories(holm_bench SYSTEM PRIVATE ${JXL_INCLUDE_DIR})
target_link_libraries(holm_bench PRIVATE
    holm::holm_io_shared PkgConfig::BULLET PkgConfig::BENCH_PNG PkgConfig::LERC embree ${JXL_LIBRARY})

target_sources(holm_bench PRIVATE edits.cpp)
target_sources(holm_bench PRIVATE scatter.cpp)

if(CMAKE_SYSTEM_PROCESSOR STREQUAL "x86_64")
    set_source_files_properties(stb_dxt.cpp stb_perlin.cpp PROPERTIES COMPILE_OPTIONS -mavx2)
endif()

target_sources(holm_bench PRIVATE generator.cpp stb_perlin.cpp)

find_path(RECAST_INCLUDE_DIR Recast.h PATH_SUFFIXES recastnavigation REQUIRED)
find_library(RECAST_LIBRARY Recast REQUIRED)
find_library(DETOUR_LIBRARY Detour REQUIRED)
target_sources(holm_bench PRIVATE paths.cpp recast.cpp)
target_include_directories(holm_bench SYSTEM PRIVATE ${RECAST_INCLUDE_DIR})
target_link_libraries(holm_bench PRIVATE ${RECAST_LIBRARY} ${DETOUR_LIBRARY})

if(HOLM_HAS_JOLT)
    target_sources(holm_bench PRIVATE hand_off.cpp)
    target_compile_definitions(holm_bench PRIVATE HOLM_BENCH_JOLT)
    holm_add_jolt_source(holm_bench jolt.cpp)
endif()

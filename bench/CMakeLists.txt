enable_language(CXX)
find_package(PkgConfig REQUIRED)
pkg_check_modules(BULLET REQUIRED IMPORTED_TARGET bullet)
pkg_check_modules(BENCH_PNG REQUIRED IMPORTED_TARGET libpng)
pkg_check_modules(LERC REQUIRED IMPORTED_TARGET Lerc)
find_package(embree 3 REQUIRED)

# scripts/install-peers puts Jolt and a current libjxl here. Debian has no Jolt, and an old libjxl.
set(HOLM_PEERS ${PROJECT_SOURCE_DIR}/build/peers CACHE PATH "Where Jolt and libjxl are installed")
find_path(JOLT_INCLUDE_DIR Jolt/Jolt.h HINTS ${HOLM_PEERS}/include)
find_library(JOLT_LIBRARY Jolt HINTS ${HOLM_PEERS}/lib)
find_path(JXL_INCLUDE_DIR jxl/encode.h HINTS ${HOLM_PEERS}/include REQUIRED)
find_library(JXL_LIBRARY jxl HINTS ${HOLM_PEERS}/lib REQUIRED)

add_executable(holm_bench
    bodies.cpp bullet.cpp codecs.cpp drawing.cpp embree.cpp files.cpp holm.cpp main.cpp queries.cpp scene.cpp
    stb_dxt.cpp textures.cpp)
holm_set_options(holm_bench)
target_compile_features(holm_bench PRIVATE cxx_std_17)
target_include_directories(holm_bench SYSTEM PRIVATE ${JXL_INCLUDE_DIR})
target_link_libraries(holm_bench PRIVATE
    holm::holm_io_shared PkgConfig::BULLET PkgConfig::BENCH_PNG PkgConfig::LERC embree ${JXL_LIBRARY})

if(CMAKE_SYSTEM_PROCESSOR STREQUAL "x86_64")
    set_source_files_properties(stb_dxt.cpp PROPERTIES COMPILE_OPTIONS -mavx2)
endif()

if(JOLT_INCLUDE_DIR AND JOLT_LIBRARY)
    target_sources(holm_bench PRIVATE hand_off.cpp jolt.cpp)
    target_compile_definitions(holm_bench PRIVATE HOLM_BENCH_JOLT)
    target_include_directories(holm_bench SYSTEM PRIVATE ${JOLT_INCLUDE_DIR})
    target_link_libraries(holm_bench PRIVATE ${JOLT_LIBRARY})
    # These must be the ones that the library was built with, or it aborts.
    set_source_files_properties(jolt.cpp PROPERTIES
        COMPILE_DEFINITIONS "JPH_SHARED_LIBRARY;JPH_CROSS_PLATFORM_DETERMINISTIC;JPH_OBJECT_STREAM"
        COMPILE_OPTIONS "-mavx2;-mbmi;-mpopcnt;-mlzcnt;-mf16c;-mfpmath=sse;-fno-rtti")
endif()

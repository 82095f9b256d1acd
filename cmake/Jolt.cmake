# scripts/install-peers puts Jolt and a current libjxl here. Debian has no Jolt, and an old libjxl.
set(HOLM_PEERS ${PROJECT_SOURCE_DIR}/build/peers CACHE PATH "Where Jolt and libjxl are installed")
find_path(JOLT_INCLUDE_DIR Jolt/Jolt.h PATHS ${HOLM_PEERS}/include NO_DEFAULT_PATH)
find_library(JOLT_LIBRARY Jolt PATHS ${HOLM_PEERS}/lib NO_DEFAULT_PATH)
if(JOLT_INCLUDE_DIR AND JOLT_LIBRARY)
    set(HOLM_HAS_JOLT ON)
endif()

# These must be the settings that the library was built with, or it aborts.
function(holm_add_jolt_source target source)
    target_sources(${target} PRIVATE ${source})
    target_compile_features(${target} PRIVATE cxx_std_17)
    target_include_directories(${target} SYSTEM PRIVATE ${JOLT_INCLUDE_DIR})
    target_link_libraries(${target} PRIVATE ${JOLT_LIBRARY})
    set_source_files_properties(${source} PROPERTIES
        COMPILE_DEFINITIONS "NDEBUG;JPH_SHARED_LIBRARY;JPH_CROSS_PLATFORM_DETERMINISTIC;JPH_OBJECT_STREAM"
        COMPILE_OPTIONS "-mavx2;-mbmi;-mpopcnt;-mlzcnt;-mf16c;-mfpmath=sse;-fno-rtti")
endfunction()

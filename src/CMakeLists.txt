holm_add_objects(holm_objects)
set(object_targets holm_objects)

include(CheckCSourceCompiles)
check_c_source_compiles([[
    #if !defined(__x86_64__) && !defined(_M_X64)
    #error
    #endif
    int main(void) { return 0; }]] HOLM_TARGET_IS_X86_64)
if(HOLM_TARGET_IS_X86_64)
    holm_add_objects(holm_objects_avx2)
    list(APPEND object_targets holm_objects_avx2)
    target_compile_definitions(holm_objects PRIVATE HOLM_HAS_AVX2_KERNELS)
    target_compile_definitions(holm_objects_avx2 PRIVATE HOLM_HAS_AVX2_KERNELS HOLM_COMPILING_AVX2)
    target_compile_options(holm_objects_avx2 PRIVATE
        "$<IF:$<BOOL:${MSVC}>,/arch:AVX2,-mavx2;-mbmi;-mbmi2;-mpopcnt>")
endif()

# Kernels are compiled once for each instruction set.
function(holm_add_sources)
    cmake_parse_arguments(PARSE_ARGV 0 given "" "" "PLAIN;KERNELS")
    target_sources(holm_objects PRIVATE ${given_PLAIN} ${given_KERNELS})
    if(TARGET holm_objects_avx2)
        target_sources(holm_objects_avx2 PRIVATE ${given_KERNELS})
    endif()
endfunction()

foreach(folder base terrain query body pack stream mesh edit generate scatter nav world sculpt)
    add_subdirectory(${folder})
endforeach()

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
    holm_add_objects(holm_helpers base/clock.c base/disk.c base/error.c base/heap.c base/list.c base/text.c terrain/rect.c)
endif()

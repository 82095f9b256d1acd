# How every target of ours is compiled.
function(holm_set_options target)
    set_target_properties(${target} PROPERTIES
        C_STANDARD 17 C_STANDARD_REQUIRED ON C_EXTENSIONS OFF
        C_VISIBILITY_PRESET hidden)
    target_include_directories(${target} PRIVATE ${PROJECT_SOURCE_DIR}/include)
    if(MSVC)
        target_compile_options(${target} PRIVATE /W3 /utf-8 /fp:precise)
        target_compile_definitions(${target} PRIVATE _CRT_SECURE_NO_WARNINGS)
    else()
        # -fno-fast-math undoes a parent project's flag, and resets those after it. The last two let
        # loops with a square root or a comparison vectorise, and change no result.
        target_compile_options(${target} PRIVATE
            -Wall -Wextra -Wconversion -Wshadow -Wpedantic $<$<BOOL:${HOLM_WERROR}>:-Werror>
            -fno-fast-math -ffp-contract=off -fno-math-errno -fno-trapping-math)
    endif()
    # With SIMD on, clang 14 can invert a select that this pass has touched.
    if(CMAKE_SYSTEM_PROCESSOR STREQUAL "wasm32")
        target_compile_options(${target} PRIVATE -fno-slp-vectorize)
    endif()
endfunction()

# Objects that go into both the static and the shared form of a library.
function(holm_add_objects target)
    add_library(${target} OBJECT ${ARGN})
    holm_set_options(${target})
    target_include_directories(${target} PRIVATE ${PROJECT_SOURCE_DIR}/src)
    if(HOLM_SHARED)
        target_compile_definitions(${target} PRIVATE HOLM_BUILDING_SHARED)
    endif()
    if(NOT CMAKE_SYSTEM_PROCESSOR STREQUAL "wasm32")
        set_target_properties(${target} PROPERTIES POSITION_INDEPENDENT_CODE ON)
    endif()
endfunction()

# holm::NAME is static, and holm::NAME_shared is shared. Sets holm_forms to the targets made.
function(holm_add_library name)
    set(forms ${name})
    add_library(${name} STATIC ${ARGN})
    if(HOLM_SHARED)
        list(APPEND forms ${name}_shared)
        add_library(${name}_shared SHARED ${ARGN})
        set_target_properties(${name}_shared PROPERTIES
            OUTPUT_NAME ${name} ARCHIVE_OUTPUT_NAME ${name}_shared
            VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR}
            INSTALL_RPATH $ORIGIN)
    endif()
    foreach(form ${forms})
        add_library(holm::${form} ALIAS ${form})
        set_target_properties(${form} PROPERTIES LINKER_LANGUAGE C)
        target_include_directories(${form} PUBLIC
            $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>
            $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
        install(TARGETS ${form} EXPORT holm_targets)
    endforeach()
    set(holm_forms ${forms} PARENT_SCOPE)
endfunction()

# The shared core exports only its public functions, so a library on top links the helpers in again.
function(holm_link_core name)
    target_link_libraries(${name} PUBLIC holm)
    if(HOLM_SHARED)
        target_sources(${name}_shared PRIVATE $<TARGET_OBJECTS:holm_helpers>)
        target_link_libraries(${name}_shared PUBLIC holm_shared)
    endif()
endfunction()

# Defines HOLM_<prefix>_LIBRARY as the file to open: that of the major version, which outlives an
# update.
function(holm_load_on_demand target prefix module)
    pkg_check_modules(${prefix} REQUIRED ${module})
    list(GET ${prefix}_LINK_LIBRARIES 0 link)
    file(REAL_PATH ${link} file)
    string(REGEX REPLACE "(\\.so\\.[0-9]+)[0-9.]*$" "\\1" file ${file})
    target_include_directories(${target} SYSTEM PRIVATE ${${prefix}_INCLUDE_DIRS})
    target_compile_definitions(${target} PRIVATE HOLM_${prefix}_LIBRARY="${file}")
endfunction()

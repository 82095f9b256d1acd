find_package(PkgConfig REQUIRED)
pkg_check_modules(EPOXY REQUIRED epoxy)

# Each shader becomes an array named after its file: sky.glsl is SKY_GLSL.
file(GLOB shaders CONFIGURE_DEPENDS shaders/*)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${shaders})
set(arrays "")
foreach(shader ${shaders})
    get_filename_component(name ${shader} NAME)
    string(MAKE_C_IDENTIFIER ${name} name)
    string(TOUPPER ${name} name)
    file(READ ${shader} bytes HEX)
    string(REGEX REPLACE ".." "0x\\0," bytes ${bytes})
    string(APPEND arrays "static const char ${name}[] = {${bytes}0};\n")
endforeach()
file(CONFIGURE OUTPUT generated/shaders.h CONTENT "${arrays}")

holm_add_objects(holm_gl_objects
    blocks.c chunks.c ground.c host_state.c instances.c lattice.c materials.c pages.c patches.c
    programs.c reach.c renderer.c ring.c shadows.c)
target_include_directories(holm_gl_objects SYSTEM PRIVATE
    ${EPOXY_INCLUDE_DIRS} ${CMAKE_CURRENT_BINARY_DIR}/generated)

holm_add_library(holm_gl $<TARGET_OBJECTS:holm_gl_objects>)
holm_link_core(holm_gl)
foreach(form ${holm_forms})
    target_link_libraries(${form} PRIVATE ${EPOXY_LINK_LIBRARIES})
endforeach()

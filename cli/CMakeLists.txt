find_package(PkgConfig REQUIRED)
pkg_check_modules(JANSSON REQUIRED IMPORTED_TARGET jansson)

add_executable(holm_tool
    edit.c export.c files.c generate.c import.c info.c lines.c main.c options.c output.c patch.c path.c progress.c
    query.c verify.c)
target_sources(holm_tool PRIVATE ground.c spill.c)
target_sources(holm_tool PRIVATE scatter.c)
holm_set_options(holm_tool)
set_target_properties(holm_tool PROPERTIES OUTPUT_NAME holm)
target_compile_definitions(holm_tool PRIVATE _POSIX_C_SOURCE=200809L)
# For vectors, atomic files and loading a library.
target_include_directories(holm_tool PRIVATE ${PROJECT_SOURCE_DIR}/src ${PROJECT_SOURCE_DIR}/io)
target_link_libraries(holm_tool PRIVATE holm::holm_io PkgConfig::JANSSON)
install(TARGETS holm_tool)

if(HOLM_GL)
    target_sources(holm_tool PRIVATE render.c view.c
        display/figure.c display/framing.c display/pictures.c display/rig.c display/stage.c
        display/streaming.c display/window.c display/growth.c display/trail.c)
    holm_load_on_demand(holm_tool SDL sdl2>=2.0.22)
    target_include_directories(holm_tool SYSTEM PRIVATE ${EPOXY_INCLUDE_DIRS} ${PNG_INCLUDE_DIRS})
    target_link_libraries(holm_tool PRIVATE holm::holm_gl)
endif()

find_package(PkgConfig REQUIRED)
pkg_check_modules(JANSSON REQUIRED IMPORTED_TARGET jansson)

add_executable(holm_tool
    export.c generate.c import.c info.c lines.c main.c options.c output.c progress.c query.c
    verify.c)
holm_set_options(holm_tool)
set_target_properties(holm_tool PROPERTIES OUTPUT_NAME holm)
target_compile_definitions(holm_tool PRIVATE _POSIX_C_SOURCE=200809L)
target_link_libraries(holm_tool PRIVATE holm::holm_io PkgConfig::JANSSON)
install(TARGETS holm_tool)

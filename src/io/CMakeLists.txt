# libgait-io: the file formats.
find_package(PkgConfig REQUIRED)
pkg_check_modules(JSON_C REQUIRED IMPORTED_TARGET json-c)
find_package(meshoptimizer REQUIRED)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.c)
add_library(gait-io STATIC ${sources})
add_library(gait::io ALIAS gait-io)
gait_target(gait-io)
target_include_directories(gait-io PRIVATE ..)
target_compile_definitions(gait-io PRIVATE _XOPEN_SOURCE=700)
target_link_libraries(gait-io PUBLIC gait PRIVATE PkgConfig::JSON_C meshoptimizer::meshoptimizer)

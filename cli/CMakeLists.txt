# The gait command. It sees only the public headers.
find_package(PkgConfig REQUIRED)
pkg_check_modules(JSON_C REQUIRED IMPORTED_TARGET json-c)
find_package(OpenMP COMPONENTS C QUIET)

file(GLOB sources CONFIGURE_DEPENDS *.c */*.c)
add_executable(gait-command ${sources})
gait_target(gait-command)
set_target_properties(gait-command PROPERTIES OUTPUT_NAME gait)
target_include_directories(gait-command PRIVATE .)
target_compile_definitions(gait-command PRIVATE _XOPEN_SOURCE=700 _DEFAULT_SOURCE _DARWIN_C_SOURCE)
target_link_libraries(gait-command PRIVATE gait-io gait PkgConfig::JSON_C
  $<TARGET_NAME_IF_EXISTS:OpenMP::OpenMP_C>)

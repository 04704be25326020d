# Each fuzz_NAME.c is one libFuzzer program, fuzz-NAME. `run` builds, seeds and runs them.

find_package(PkgConfig REQUIRED)
pkg_check_modules(JSON_C REQUIRED IMPORTED_TARGET json-c)
find_package(Threads REQUIRED)

# The command's readers, such as that of --config, without its main.
get_target_property(command_libraries gait-command LINK_LIBRARIES)
get_target_property(command_definitions gait-command COMPILE_DEFINITIONS)
add_library(gait-fuzz-support STATIC support.c command_memory.c
  "$<FILTER:$<TARGET_OBJECTS:gait-command>,EXCLUDE,/(main|base/memory)[.]c[.]>")
gait_target(gait-fuzz-support)
target_include_directories(gait-fuzz-support PUBLIC . ../cli ../src) # both have a match/
target_compile_definitions(gait-fuzz-support PUBLIC ${command_definitions})
target_link_libraries(gait-fuzz-support PUBLIC ${command_libraries})

add_custom_target(fuzzers)
file(GLOB programs CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} fuzz_*.c)
foreach(source IN LISTS programs)
  string(REGEX REPLACE "^fuzz_(.*)\\.c$" "fuzz-\\1" program ${source})
  add_executable(${program} ${source})
  gait_target(${program})
  target_link_libraries(${program} PRIVATE gait-fuzz-support)
  target_link_options(${program} PRIVATE -fsanitize=fuzzer)
  add_dependencies(fuzzers ${program})
endforeach()

# Snapshots are of the tests' character that has every kind of node.
pkg_check_modules(CMOCKA REQUIRED IMPORTED_TARGET cmocka)
foreach(part IN ITEMS check everything paths rig rig_hero)
  target_sources(fuzz-snapshot PRIVATE ../tests/support/${part}.c)
endforeach()
target_include_directories(fuzz-snapshot PRIVATE ../tests)
target_link_libraries(fuzz-snapshot PRIVATE gait-hero PkgConfig::CMOCKA)

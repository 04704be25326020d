# Each fuzz_NAME.c is one libFuzzer program, fuzz-NAME. `run` builds, seeds and runs them.

find_package(PkgConfig REQUIRED)

add_library(gait-fuzz-support STATIC support.c)
gait_target(gait-fuzz-support)
target_include_directories(gait-fuzz-support PUBLIC . ../src)
target_compile_definitions(gait-fuzz-support PUBLIC _XOPEN_SOURCE=700 _DEFAULT_SOURCE)
target_link_libraries(gait-fuzz-support PUBLIC gait-io gait)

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
target_compile_definitions(fuzz-snapshot PRIVATE
  EVERY_NODE_FILE="${CMAKE_CURRENT_SOURCE_DIR}/seeds/graph/every-node.json")
target_link_libraries(fuzz-snapshot PRIVATE gait-hero PkgConfig::CMOCKA)

# Graph files are read against the tests' pack of the demo character.
target_include_directories(fuzz-graph PRIVATE ../tests)
target_link_libraries(fuzz-graph PRIVATE gait-hero)

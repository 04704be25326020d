# The same-bits scenario. It needs only libgait, so it is also built when cross-compiling.
get_target_property(hero_sources gait-hero SOURCES)
list(TRANSFORM hero_sources PREPEND ${PROJECT_SOURCE_DIR}/demo/)
add_executable(same-bits EXCLUDE_FROM_ALL same_bits.c scenario.c ${hero_sources})
gait_target(same-bits)
set_source_files_properties(${hero_sources} PROPERTIES
  COMPILE_OPTIONS "-include;${CMAKE_CURRENT_SOURCE_DIR}/exact_math.h")
target_include_directories(same-bits PRIVATE ${PROJECT_SOURCE_DIR}/demo ${PROJECT_SOURCE_DIR}/src)
target_link_libraries(same-bits PRIVATE gait)

if(GAIT_TESTS)
  set_target_properties(same-bits PROPERTIES EXCLUDE_FROM_ALL OFF)
  add_test(NAME bits/same COMMAND same-bits)
endif()

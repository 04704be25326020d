# The demo character: a library for tests and benchmarks, hero.glb, hero_moves.glb and dwarf.glb.
add_library(gait-hero STATIC body.c clips.c feet.c hero.c mesh.c moves.c pose.c)
gait_target(gait-hero)
target_include_directories(gait-hero PUBLIC .)
target_link_libraries(gait-hero PUBLIC gait)

add_executable(write-hero dwarf.c glb.c write_hero.c)
gait_target(write-hero)
target_link_libraries(write-hero PRIVATE gait-hero)

if(NOT CMAKE_CROSSCOMPILING OR CMAKE_CROSSCOMPILING_EMULATOR)
  add_custom_command(OUTPUT ${PROJECT_BINARY_DIR}/hero.glb
    COMMAND write-hero ${PROJECT_BINARY_DIR}/hero.glb DEPENDS write-hero VERBATIM)
  add_custom_command(OUTPUT ${PROJECT_BINARY_DIR}/hero_moves.glb
    COMMAND write-hero ${PROJECT_BINARY_DIR}/hero_moves.glb --moves DEPENDS write-hero VERBATIM)
  add_custom_command(OUTPUT ${PROJECT_BINARY_DIR}/dwarf.glb
    COMMAND write-hero ${PROJECT_BINARY_DIR}/dwarf.glb --dwarf DEPENDS write-hero VERBATIM)
  add_custom_target(hero ALL DEPENDS ${PROJECT_BINARY_DIR}/hero.glb
    ${PROJECT_BINARY_DIR}/hero_moves.glb ${PROJECT_BINARY_DIR}/dwarf.glb)
endif()

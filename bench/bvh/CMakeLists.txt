# gait's side of against-three.ts.
add_executable(time-load time_load.c)
gait_target(time-load)
target_compile_definitions(time-load PRIVATE _XOPEN_SOURCE=700)
target_link_libraries(time-load PRIVATE gait-io)

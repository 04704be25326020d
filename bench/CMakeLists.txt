# gait-bench. Its baselines get the same flags as the library.
find_package(OpenMP COMPONENTS C)
file(GLOB sources CONFIGURE_DEPENDS *.c)
add_executable(gait-bench ${sources})
gait_target(gait-bench)
target_compile_definitions(gait-bench PRIVATE _XOPEN_SOURCE=700)
target_link_libraries(gait-bench PRIVATE gait-io gait-hero $<TARGET_NAME_IF_EXISTS:OpenMP::OpenMP_C>)
target_include_directories(gait-bench PRIVATE ../src) # for search.c

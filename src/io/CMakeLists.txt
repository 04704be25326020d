# libgait-io: the file formats.
find_package(meshoptimizer REQUIRED)
find_package(ZLIB REQUIRED)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.c)
add_library(gait-io STATIC ${sources})
add_library(gait::io ALIAS gait-io)
gait_target(gait-io)
target_include_directories(gait-io PRIVATE ..)
# Only these files see POSIX. The others are standard C.
set(posix_sources ${sources})
list(FILTER posix_sources INCLUDE REGEX "/io/platform/")
set_source_files_properties(${posix_sources} PROPERTIES COMPILE_DEFINITIONS _XOPEN_SOURCE=700)
target_link_libraries(gait-io PUBLIC gait PRIVATE meshoptimizer::meshoptimizer ZLIB::ZLIB)

get_target_property(meshoptimizer_file meshoptimizer::meshoptimizer LOCATION)
set(GAIT_IO_LIBRARIES ${meshoptimizer_file} ${ZLIB_LIBRARIES} PARENT_SCOPE)

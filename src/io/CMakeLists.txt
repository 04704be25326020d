# libgait-io: the file formats.
if(WIN32) # Debian has no meshoptimizer for MinGW.
  find_package(meshoptimizer QUIET)
  set(CMAKE_FIND_LIBRARY_SUFFIXES .a)
  set(ZLIB_USE_STATIC_LIBS ON)
else()
  find_package(meshoptimizer REQUIRED)
endif()
find_package(ZLIB REQUIRED)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.c)
add_library(gait-io STATIC ${sources})
add_library(gait::io ALIAS gait-io)
gait_target(gait-io)
target_include_directories(gait-io PRIVATE ..)
# Only these files see POSIX. The others are standard C.
set(posix_sources ${sources})
list(FILTER posix_sources INCLUDE REGEX "/io/platform/")
gait_use_posix(${posix_sources})
target_link_libraries(gait-io PUBLIC gait PRIVATE ZLIB::ZLIB)

if(meshoptimizer_FOUND)
  target_link_libraries(gait-io PRIVATE meshoptimizer::meshoptimizer)
  get_target_property(meshoptimizer_file meshoptimizer::meshoptimizer LOCATION)
else()
  message(STATUS "Building without meshoptimizer: glTF with meshopt compression cannot be read")
  target_include_directories(gait-io PRIVATE platform/no_meshopt)
endif()
set(GAIT_IO_LIBRARIES ${meshoptimizer_file} ${ZLIB_LIBRARIES} PARENT_SCOPE)

cmake_minimum_required(VERSION 3.21)
project(gait VERSION 0.2.0 DESCRIPTION "Root motion for any engine" LANGUAGES C)

# Inside another project the default is libgait alone, which needs nothing installed.
option(GAIT_IO "Build libgait-io and the command (needs meshoptimizer and zlib)" ${PROJECT_IS_TOP_LEVEL})
option(GAIT_VIEWER "Build the viewer into the command, if clang and Node.js are there" OFF)
option(GAIT_TESTS "Build the tests (needs cmocka)" OFF)
option(GAIT_FUZZ "Build the libFuzzer targets (see fuzz/run)" OFF)
option(GAIT_WERROR "Treat warnings as errors" OFF)
set(GAIT_SANITIZE "" CACHE STRING "Sanitizers to build with, as -fsanitize takes them")

if(PROJECT_IS_TOP_LEVEL)
  set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
  set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
  if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
    set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
  endif()
endif()

include(cmake/Flags.cmake)

add_subdirectory(src)

if(PROJECT_IS_TOP_LEVEL)
  add_subdirectory(demo)
endif()

if(GAIT_IO)
  add_subdirectory(src/io)
  add_subdirectory(src/convert)
  add_subdirectory(bindings/js)
  add_subdirectory(viewer)
  add_subdirectory(cli)
endif()

if(GAIT_IO AND PROJECT_IS_TOP_LEVEL)
  add_subdirectory(bench EXCLUDE_FROM_ALL)
  add_subdirectory(bench/bvh EXCLUDE_FROM_ALL)
endif()

if(GAIT_FUZZ)
  add_subdirectory(fuzz)
elseif(GAIT_TESTS AND GAIT_IO)
  add_subdirectory(fuzz EXCLUDE_FROM_ALL) # so that clang-tidy knows their flags
endif()

get_property(has_shared_libraries GLOBAL PROPERTY TARGET_SUPPORTS_SHARED_LIBS)
if(PROJECT_IS_TOP_LEVEL AND has_shared_libraries)
  include(cmake/Install.cmake)
endif()

if(GAIT_TESTS)
  enable_testing()
  add_subdirectory(tests)
  add_subdirectory(examples)
endif()

if(PROJECT_IS_TOP_LEVEL)
  add_subdirectory(tests/bits)
endif()

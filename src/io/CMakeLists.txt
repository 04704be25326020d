# libgait-io: the file formats.
find_package(meshoptimizer REQUIRED)

option(GAIT_FBX "Read FBX files, if a shared assimp is installed" ON)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.c)
if(GAIT_FBX)
  find_package(assimp 5 CONFIG QUIET)
  if(NOT assimp_FOUND)
    find_package(assimp 6 CONFIG QUIET)
  endif()
endif()
if(GAIT_FBX AND assimp_FOUND AND ASSIMP_BUILD_SHARED_LIBS)
  set(with_assimp ON)
else()
  message(STATUS "Building without assimp: FBX files cannot be read")
  list(FILTER sources EXCLUDE REGEX "/fbx/assimp/[^/]*$")
endif()

add_library(gait-io STATIC ${sources})
add_library(gait::io ALIAS gait-io)
gait_target(gait-io)
target_include_directories(gait-io PRIVATE ..)
# Only these files see POSIX. The others are standard C.
set(posix_sources ${sources})
list(FILTER posix_sources INCLUDE REGEX "/io/(platform/|fbx/assimp/|isolate)")
set_source_files_properties(${posix_sources} PROPERTIES COMPILE_DEFINITIONS _XOPEN_SOURCE=700)
target_link_libraries(gait-io PUBLIC gait PRIVATE meshoptimizer::meshoptimizer)

get_target_property(meshoptimizer_file meshoptimizer::meshoptimizer LOCATION)
set(GAIT_IO_LIBRARIES ${meshoptimizer_file} PARENT_SCOPE)

# Linking assimp would slow the start of every program, so it is opened when an FBX file is read.
if(with_assimp)
  target_include_directories(gait-io SYSTEM PRIVATE ${ASSIMP_INCLUDE_DIRS})
  target_compile_definitions(gait-io PRIVATE
    GT_ASSIMP_NAME="$<TARGET_SONAME_FILE_NAME:assimp::assimp>"
    GT_ASSIMP_FOLDER="$<TARGET_FILE_DIR:assimp::assimp>"
    GT_ASSIMP_MAJOR=${assimp_VERSION_MAJOR} GT_ASSIMP_MINOR=${assimp_VERSION_MINOR})
  target_link_libraries(gait-io PRIVATE ${CMAKE_DL_LIBS})
  set(GAIT_ASSIMP_PACKAGE libassimp${assimp_VERSION_MAJOR} PARENT_SCOPE)
  if(GAIT_TESTS)
    target_compile_definitions(gait-io INTERFACE $<BUILD_INTERFACE:GAIT_TESTS_FBX>)
  endif()
endif()

# libgait is every room but io and convert. docs/architecture.md lists the rooms.
file(GLOB_RECURSE sources CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} *.c)
list(FILTER sources EXCLUDE REGEX "^(io|convert)/")
list(TRANSFORM sources PREPEND ${CMAKE_CURRENT_SOURCE_DIR}/)

add_library(gait STATIC ${sources})
add_library(gait::gait ALIAS gait)
gait_target(gait)
target_include_directories(gait PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include> PRIVATE .)
if(UNIX)
  target_link_libraries(gait PUBLIC m)
endif()

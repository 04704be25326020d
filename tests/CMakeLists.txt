find_package(PkgConfig REQUIRED)
pkg_check_modules(CMOCKA REQUIRED IMPORTED_TARGET cmocka)

file(GLOB support CONFIGURE_DEPENDS support/*.c)
add_library(gait-test-support STATIC ${support})
gait_target(gait-test-support)
target_include_directories(gait-test-support PUBLIC . ${PROJECT_SOURCE_DIR}/src)
target_compile_definitions(gait-test-support PUBLIC _XOPEN_SOURCE=700
  SOURCE_DIR="${PROJECT_SOURCE_DIR}" BUILD_DIR="${PROJECT_BINARY_DIR}")
target_link_libraries(gait-test-support PUBLIC $<TARGET_NAME_IF_EXISTS:gait-io>
  $<TARGET_NAME_IF_EXISTS:gait-hero> gait PkgConfig::CMOCKA)

# Each ROOM/test_NAME.c is one program, and the test ROOM/NAME.
file(GLOB programs CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} */test_*.c)
foreach(source IN LISTS programs)
  string(REGEX REPLACE "^(.*)/test_(.*)\\.c$" "\\1/\\2" test ${source})
  string(REPLACE "/" "-" program test-${test})
  add_executable(${program} ${source})
  gait_target(${program})
  set_target_properties(${program} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
  target_link_libraries(${program} PRIVATE gait-test-support)
  add_test(NAME ${test} COMMAND ${program})
endforeach()

# The test of `gait view` must know whether to expect a page.
if(TARGET gait-page)
  get_target_property(page_source gait-page SOURCES)
  string(REGEX MATCH "no_page[.]c$" no_page "${page_source}")
  target_compile_definitions(test-cli-view PRIVATE HAS_VIEWER=$<NOT:$<BOOL:${no_page}>>)
endif()

# The viewer's page, which is built on the npm package (bindings/js). If that cannot be built,
# `gait view` says what is missing.
#
# The library gait-page gives the command two symbols, viewer_page and viewer_lacks.
set(GAIT_VIEWER_PAGE "" CACHE FILEPATH "The viewer/page.c of another build, to use as it is")

if(GAIT_VIEWER_PAGE)
  set(page ${GAIT_VIEWER_PAGE})
elseif(js_lacks)
  message(STATUS "No viewer: ${js_lacks}")
  set(page ${CMAKE_CURRENT_BINARY_DIR}/no_page.c)
  file(CONFIGURE OUTPUT ${page} CONTENT
    "const char *const viewer_page[] = {0};\nconst char viewer_lacks[] = \"${js_lacks}\";\n")
else()
  set(page ${CMAKE_CURRENT_BINARY_DIR}/page.c)
  file(GLOB_RECURSE scripts CONFIGURE_DEPENDS src/* tools/*)
  add_custom_command(OUTPUT ${page}
    COMMAND ${GAIT_NODE} --import tsx viewer/tools/bundle-page.ts ${js_module} ${page}
    DEPENDS wasm ${js_module} ${js_sources} ${scripts} ${PROJECT_SOURCE_DIR}/package-lock.json
    WORKING_DIRECTORY ${PROJECT_SOURCE_DIR} COMMENT "Bundling the viewer" VERBATIM)
endif()

add_library(gait-page STATIC ${page})

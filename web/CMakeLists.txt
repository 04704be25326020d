# The viewer's page and the npm package. They need clang for WebAssembly, Node.js and `npm ci`.
# Where one is missing nothing here is built, and `gait view` says which.
#
# The library gait-page gives the command viewer_page and viewer_lacks (cli/view/page.h).
find_program(GAIT_WASM_CLANG clang DOC "A clang that targets wasm32-wasi")
find_program(GAIT_NODE node)
set(GAIT_WASI_SYSROOT "" CACHE PATH "wasi-libc's folder, if clang does not find it")
set(GAIT_VIEWER_PAGE "" CACHE FILEPATH "The web/page.c of another build, to use as it is")
set(wasm_target --target=wasm32-wasi)
if(GAIT_WASI_SYSROOT)
  list(APPEND wasm_target --sysroot=${GAIT_WASI_SYSROOT})
endif()

function(find_what_lacks result)
  if(NOT GAIT_VIEWER)
    set(${result} "it was built with GAIT_VIEWER off" PARENT_SCOPE)
    return()
  endif()
  set(probe ${CMAKE_CURRENT_BINARY_DIR}/probe.c)
  file(WRITE ${probe} "#include <stdlib.h>\nint main(void) { return 0; }\n")
  execute_process(COMMAND ${GAIT_WASM_CLANG} ${wasm_target} ${probe} -o ${probe}.wasm
    RESULT_VARIABLE failed OUTPUT_QUIET ERROR_QUIET)
  if(failed)
    list(APPEND missing "clang for WebAssembly (with lld and wasi-libc)")
  endif()
  if(NOT GAIT_NODE)
    list(APPEND missing "Node.js")
  elseif(NOT EXISTS ${PROJECT_SOURCE_DIR}/node_modules/binaryen)
    list(APPEND missing "the packages that `npm ci` installs")
  endif()
  if(missing)
    list(JOIN missing " and " missing)
    set(${result} "it was built without ${missing}" PARENT_SCOPE)
  endif()
endfunction()

set(page ${GAIT_VIEWER_PAGE})
if(NOT page)
  find_what_lacks(lacks)
endif()

if(lacks)
  message(STATUS "No viewer: ${lacks}")
  set(page ${CMAKE_CURRENT_BINARY_DIR}/no_page.c)
  file(CONFIGURE OUTPUT ${page} CONTENT
    "const char *const viewer_page[] = {0};\nconst char viewer_lacks[] = \"${lacks}\";\n")
elseif(NOT page)
  set(wasm ${CMAKE_CURRENT_BINARY_DIR}/gait.wasm)
  include(Wasm.cmake)

  set(page ${CMAKE_CURRENT_BINARY_DIR}/page.c)
  set(run ${GAIT_NODE} --import tsx)
  file(GLOB_RECURSE scripts CONFIGURE_DEPENDS page/* package/src/* tools/*)
  add_custom_command(OUTPUT ${page} COMMAND ${run} web/tools/bundle-page.ts ${wasm} ${page}
    DEPENDS wasm ${wasm} ${scripts} ${PROJECT_SOURCE_DIR}/package-lock.json
    WORKING_DIRECTORY ${PROJECT_SOURCE_DIR} COMMENT "Bundling the viewer" VERBATIM)

  set(package ${PROJECT_BINARY_DIR}/package)
  add_custom_command(OUTPUT ${package}/package.json
    COMMAND ${run} web/tools/bundle-package.ts ${wasm} ${package} ${PROJECT_VERSION}
    DEPENDS wasm ${wasm} ${scripts} package/package.json package/README.md
    WORKING_DIRECTORY ${PROJECT_SOURCE_DIR} COMMENT "Bundling the npm package" VERBATIM)
  add_custom_target(npm-package DEPENDS ${package}/package.json)
endif()

add_library(gait-page STATIC ${page})

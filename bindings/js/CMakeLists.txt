# The npm package: libgait as WebAssembly, and the TypeScript over it. It needs clang for
# WebAssembly, Node.js and `npm ci`. If one is missing, nothing here is built.
#
# For the viewer, this sets js_lacks (what is missing) or js_module and js_sources.
find_program(GAIT_WASM_CLANG clang DOC "A clang that targets wasm32-wasi")
find_program(GAIT_NODE node)
set(GAIT_WASI_SYSROOT "" CACHE PATH "wasi-libc's folder, if clang does not find it")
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

if(GAIT_VIEWER_PAGE)
  return()
endif()
find_what_lacks(lacks)
if(lacks)
  set(js_lacks "${lacks}" PARENT_SCOPE)
  return()
endif()

set(wasm ${CMAKE_CURRENT_BINARY_DIR}/gait.wasm)
set(convert_wasm ${CMAKE_CURRENT_BINARY_DIR}/gait-convert.wasm)
file(GLOB_RECURSE scripts CONFIGURE_DEPENDS src/*.ts tools/*.ts)
set(declarations ${CMAKE_CURRENT_SOURCE_DIR}/src/native/generated.ts)
list(REMOVE_ITEM scripts ${declarations})
include(Wasm.cmake)
list(APPEND scripts ${declarations})
set(js_module ${wasm} PARENT_SCOPE)
set(js_sources ${scripts} ${convert_wasm} PARENT_SCOPE)

set(package ${PROJECT_BINARY_DIR}/package)
add_executable(print-page EXCLUDE_FROM_ALL tools/print_page.c)
gait_target(print-page)
set_target_properties(print-page PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
target_link_libraries(print-page PRIVATE gait-page)
add_custom_command(OUTPUT ${package}/package.json
  COMMAND ${GAIT_NODE} --import tsx bindings/js/tools/bundle-package.ts ${wasm} ${package} ${PROJECT_VERSION}
  COMMAND print-page > ${package}/dist/command/page.html
  DEPENDS print-page wasm ${wasm} ${convert_wasm} ${scripts} package.json README.md
  WORKING_DIRECTORY ${PROJECT_SOURCE_DIR} COMMENT "Bundling the npm package" VERBATIM)
add_custom_target(npm-package DEPENDS ${package}/package.json)

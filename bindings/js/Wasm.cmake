# libgait as gait.wasm. CMake has one compiler to a build, so clang is run by hand.
file(GLOB_RECURSE sources CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR} ${PROJECT_SOURCE_DIR}/src/*.c)
list(FILTER sources EXCLUDE REGEX "^src/(io|bake|convert)/|kernels_scalar")

# The module always has SIMD, so the plain pose kernels would be dead weight.
set(only_simd -Dgt_kernels_scalar=gt_kernels_four)

# clang 14's vectorisers miscompile for WebAssembly: they move a load past a store. They are turned off
# for each object, and again for the link, which optimises once more.
foreach(source IN LISTS sources ITEMS bindings/js/wasm/glue.c bindings/js/wasm/heap.c)
  # The pose kernels are built for speed, and the rest for size.
  if(source MATCHES "^src/pose/kernels")
    set(level -O2)
  elseif(source STREQUAL "bindings/js/wasm/heap.c")
    set(level -Oz -fno-builtin)
  else()
    set(level -Oz -flto)
  endif()
  string(REPLACE "/" "-" name ${source})
  set(object ${CMAKE_CURRENT_BINARY_DIR}/${name}.o)
  add_custom_command(OUTPUT ${object}
    COMMAND ${CMAKE_C_COMPILER_LAUNCHER} ${GAIT_WASM_CLANG} ${wasm_target} ${level} -std=c11
      -msimd128 -mbulk-memory -msign-ext -mnontrapping-fptoint -ffp-contract=off -fno-math-errno
      ${only_simd} -fno-vectorize -fno-slp-vectorize
      -DNDEBUG -Wall -Wextra -MD -MF ${object}.d -c ${PROJECT_SOURCE_DIR}/${source}
      -I${PROJECT_SOURCE_DIR}/include -I${PROJECT_SOURCE_DIR}/src -o ${object}
    DEPENDS ${PROJECT_SOURCE_DIR}/${source} DEPFILE ${object}.d
    COMMENT "Building WebAssembly object ${source}" VERBATIM)
  list(APPEND objects ${object})
endforeach()

# The module holds only what the wrapper names.
set(names ${CMAKE_CURRENT_SOURCE_DIR}/src/native/functions.ts)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${names})
file(READ ${names} text)
string(REGEX MATCHALL "'[a-z_]+'" exports "${text}")
list(TRANSFORM exports REPLACE "'(.*)'" "-Wl,--export=\\1")

# No -O here: with it clang runs any wasm-opt that it finds, and old ones break SIMD. The stack comes
# first, so that overflowing it traps.
add_custom_command(OUTPUT ${wasm}
  COMMAND ${GAIT_WASM_CLANG} ${wasm_target} -nostartfiles ${objects} ${exports} -o ${wasm}.linked
    -Wl,-mllvm,-vectorize-slp=false,-mllvm,-vectorize-loops=false
    -Wl,--no-entry,--strip-all,--stack-first,-z,stack-size=524288,--max-memory=2147483648
  COMMAND ${GAIT_NODE} ${PROJECT_SOURCE_DIR}/node_modules/binaryen/bin/wasm-opt -Oz
    --low-memory-unused --enable-simd --enable-bulk-memory --enable-sign-ext
    --enable-nontrapping-float-to-int ${wasm}.linked -o ${wasm}
  DEPENDS ${objects} ${names} COMMENT "Linking gait.wasm" VERBATIM)
add_custom_target(wasm DEPENDS ${wasm})

# Builds libgait as gait.wasm, and generates its TypeScript declarations. CMake allows one C compiler
# in a build, so clang is run by custom commands.
file(GLOB_RECURSE sources CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR} ${PROJECT_SOURCE_DIR}/src/*.c)
list(FILTER sources EXCLUDE REGEX "^src/(io|convert)/")

# clang 14's vectorisers miscompile for WebAssembly: they move a load past a store. They are turned off
# for each object, and again for the link, which optimises once more.
foreach(source IN LISTS sources ITEMS bindings/js/wasm/glue.c)
  # The pose kernels are optimised for speed, and the rest for size. The module always has SIMD, so the
  # plain-C kernels are left out.
  if(source MATCHES "^src/pose/.*kernels")
    set(level -O2 -DGT_SIMD_ONLY)
  else()
    set(level -Oz -flto)
  endif()
  string(REPLACE "/" "-" name ${source})
  set(object ${CMAKE_CURRENT_BINARY_DIR}/${name}.o)
  add_custom_command(OUTPUT ${object}
    COMMAND ${CMAKE_C_COMPILER_LAUNCHER} ${GAIT_WASM_CLANG} ${wasm_target} ${level} -std=c11
      -msimd128 -mbulk-memory -msign-ext -mnontrapping-fptoint -ffp-contract=off -fno-math-errno
      -fno-vectorize -fno-slp-vectorize
      -DNDEBUG -DGT_SIMD_ONLY -Wall -Wextra -MD -MF ${object}.d -c ${PROJECT_SOURCE_DIR}/${source}
      -I${PROJECT_SOURCE_DIR}/include -I${PROJECT_SOURCE_DIR}/src -o ${object}
    DEPENDS ${PROJECT_SOURCE_DIR}/${source} DEPFILE ${object}.d
    COMMENT "Building WebAssembly object ${source}" VERBATIM)
  list(APPEND objects ${object})
endforeach()

# The generator also lists the functions that the TypeScript calls, so that the linker can drop the
# others. It leaves an unchanged list alone, which saves a link.
set(exports ${CMAKE_CURRENT_BINARY_DIR}/exports.txt)
set(stamp ${CMAKE_CURRENT_BINARY_DIR}/generated.stamp)
file(GLOB headers CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/include/gait/*.h wasm/*.h)
add_custom_command(OUTPUT ${stamp} BYPRODUCTS ${exports} ${declarations}
  COMMAND ${GAIT_NODE} --import tsx bindings/js/tools/generate.ts ${exports} ${GAIT_WASM_CLANG} ${wasm_target}
  COMMAND ${CMAKE_COMMAND} -E touch ${stamp}
  DEPENDS ${headers} ${scripts} WORKING_DIRECTORY ${PROJECT_SOURCE_DIR}
  COMMENT "Generating TypeScript from the headers" VERBATIM)
add_custom_target(js-declarations DEPENDS ${stamp})

# There is no -O here: with it clang runs any wasm-opt that it finds, and old ones break SIMD. The stack
# comes first, so that overflowing it traps. Memory ends at 2 GiB, so that JavaScript reads every
# pointer as a positive number.
add_custom_command(OUTPUT ${wasm}
  COMMAND ${GAIT_WASM_CLANG} ${wasm_target} -nostartfiles ${objects} @${exports} -o ${wasm}.linked
    -Wl,-mllvm,-vectorize-slp=false,-mllvm,-vectorize-loops=false
    -Wl,--no-entry,--strip-all,--stack-first,-z,stack-size=524288,--max-memory=2147483648
  COMMAND ${GAIT_NODE} ${PROJECT_SOURCE_DIR}/node_modules/binaryen/bin/wasm-opt -Oz
    --low-memory-unused --enable-simd --enable-bulk-memory --enable-sign-ext
    --enable-nontrapping-float-to-int ${wasm}.linked -o ${wasm}
  DEPENDS ${objects} ${exports} COMMENT "Linking gait.wasm" VERBATIM)
add_custom_target(wasm DEPENDS ${wasm})
add_dependencies(wasm js-declarations)

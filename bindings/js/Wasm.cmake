# Builds two WebAssembly modules, and generates their TypeScript declarations. gait.wasm is the
# runtime, which games ship, so it is built for size. gait-convert.wasm has libgait-io and the
# command too, and is built for speed. CMake allows one C compiler in a build, so clang is run by
# custom commands.
set(root ${PROJECT_SOURCE_DIR})
file(GLOB_RECURSE library_sources CONFIGURE_DEPENDS RELATIVE ${root} ${root}/src/*.c)

# wasm_object(LIST MODULE SOURCE FLAGS...) compiles a source, and appends its object to LIST.
#
# clang 14's vectorisers miscompile for WebAssembly: they move a load past a store. They are turned off
# for each object, and again for a link that optimises once more. The modules always have SIMD, so the
# plain-C kernels are left out.
function(wasm_object list module source)
  string(REPLACE "/" "-" name ${source})
  set(object ${CMAKE_CURRENT_BINARY_DIR}/${module}-${name}.o)
  add_custom_command(OUTPUT ${object}
    COMMAND ${CMAKE_C_COMPILER_LAUNCHER} ${GAIT_WASM_CLANG} ${wasm_target} ${ARGN} -std=c11
      -msimd128 -mbulk-memory -msign-ext -mnontrapping-fptoint -ffp-contract=off -fno-math-errno
      -fno-vectorize -fno-slp-vectorize
      -DNDEBUG -DGT_SIMD_ONLY -Wall -Wextra -MD -MF ${object}.d -c ${root}/${source}
      -I${root}/include -I${root}/src -o ${object}
    DEPENDS ${root}/${source} DEPFILE ${object}.d
    COMMENT "Building WebAssembly object ${source} for the ${module}" VERBATIM)
  set(${list} ${${list}} ${object} PARENT_SCOPE)
endfunction()

# The generator also lists the functions that the TypeScript calls, so that the linker can drop the
# others. It leaves an unchanged list alone, which saves a link.
set(runtime_exports ${CMAKE_CURRENT_BINARY_DIR}/gait.exports)
set(convert_exports ${CMAKE_CURRENT_BINARY_DIR}/gait-convert.exports)
set(stamp ${CMAKE_CURRENT_BINARY_DIR}/generated.stamp)
file(GLOB_RECURSE headers CONFIGURE_DEPENDS ${root}/include/gait/*.h wasm/*.h)
add_custom_command(OUTPUT ${stamp} BYPRODUCTS ${runtime_exports} ${convert_exports} ${declarations}
  COMMAND ${GAIT_NODE} --import tsx bindings/js/tools/generate.ts ${CMAKE_CURRENT_BINARY_DIR}
    ${GAIT_WASM_CLANG} ${wasm_target}
  COMMAND ${CMAKE_COMMAND} -E touch ${stamp}
  DEPENDS ${headers} ${scripts} WORKING_DIRECTORY ${root}
  COMMENT "Generating TypeScript from the headers" VERBATIM)
add_custom_target(js-declarations DEPENDS ${stamp})

# There is no -O here: with it clang runs any wasm-opt that it finds, and old ones break SIMD. The stack
# comes first, so that overflowing it traps. Memory ends at 2 GiB, so that JavaScript reads every
# pointer as a positive number.
set(link ${GAIT_WASM_CLANG} ${wasm_target} -nostartfiles
  -Wl,--no-entry,--strip-all,--stack-first,--max-memory=2147483648)

set(runtime_sources ${library_sources} bindings/js/wasm/glue.c)
list(FILTER runtime_sources EXCLUDE REGEX "^src/(io|convert)/")
# What every frame runs is built for speed.
set(every_frame kernels/kernels pose/course pose/mix_root pose/mix_pose character/crowd character/tick
  graph/choose move/mover)
list(JOIN every_frame "|" every_frame)
foreach(source IN LISTS runtime_sources)
  if(source MATCHES "/(${every_frame})\\.c$")
    wasm_object(runtime_objects runtime ${source} -O2)
  else()
    wasm_object(runtime_objects runtime ${source} -Oz -flto)
  endif()
endforeach()
add_custom_command(OUTPUT ${wasm}
  COMMAND ${link} ${runtime_objects} @${runtime_exports} -o ${wasm}.linked -Wl,-z,stack-size=524288
    -Wl,-mllvm,-vectorize-slp=false,-mllvm,-vectorize-loops=false
  COMMAND ${GAIT_NODE} ${root}/node_modules/binaryen/bin/wasm-opt -Oz
    --low-memory-unused --enable-simd --enable-bulk-memory --enable-sign-ext
    --enable-nontrapping-float-to-int ${wasm}.linked -o ${wasm}
  DEPENDS ${runtime_objects} ${runtime_exports} COMMENT "Linking gait.wasm" VERBATIM)

# wasm/convert stands in for the operating system, zlib and meshoptimizer.
file(GLOB glue CONFIGURE_DEPENDS RELATIVE ${root} wasm/convert/*.c
  ${root}/cli/*.c ${root}/cli/platform/*.c ${root}/cli/platform/wasm/*.c)
list(REMOVE_ITEM glue cli/platform/threads.c)
set(convert_sources ${library_sources} ${glue} bindings/js/wasm/glue.c)
set(stand_ins ${CMAKE_CURRENT_SOURCE_DIR}/wasm/convert/include)
foreach(source IN LISTS convert_sources)
  set(flags -O2 -I${stand_ins})
  if(source MATCHES "/platform/|/posix")
    list(APPEND flags -D_XOPEN_SOURCE=700 -D_WASI_EMULATED_GETPID -include wasi_additions.h
      -ftls-model=local-exec)
  endif()
  if(source MATCHES "^cli/")
    list(APPEND flags -I${root}/cli -Dmain=command_main -ftls-model=local-exec)
  endif()
  wasm_object(convert_objects converter ${source} ${flags})
endforeach()
add_custom_command(OUTPUT ${convert_wasm}
  COMMAND ${link} ${convert_objects} @${convert_exports} -o ${convert_wasm} -Wl,-z,stack-size=2097152
    -Wl,--export=__wasm_call_ctors # or else each call from JavaScript would end as a program does
  DEPENDS ${convert_objects} ${convert_exports} COMMENT "Linking gait-convert.wasm" VERBATIM)

add_custom_target(wasm DEPENDS ${wasm} ${convert_wasm})
add_dependencies(wasm js-declarations)

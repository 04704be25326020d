include(CheckSymbolExists)
set(CMAKE_REQUIRED_QUIET ON)
check_symbol_exists(__wasm__ "" gait_for_wasm)

# gait_target(NAME) gives a target the language level, warnings and sanitizers of the project.
function(gait_target name)
  set_target_properties(${name} PROPERTIES
    C_STANDARD 11 C_STANDARD_REQUIRED ON C_EXTENSIONS OFF
    C_VISIBILITY_PRESET hidden POSITION_INDEPENDENT_CODE ON)
  if(MSVC)
    target_compile_options(${name} PRIVATE /W3 /fp:precise)
    return()
  endif()
  # Contracting a * b + c into one instruction would change the bits from one processor to another.
  target_compile_options(${name} PRIVATE -ffp-contract=off -fno-math-errno
    -ffunction-sections -fdata-sections
    -Wall -Wextra -Wpedantic -Wshadow -Wstrict-prototypes -Wmissing-prototypes -Wvla -Wformat=2
    $<$<BOOL:${GAIT_WERROR}>:-Werror>)
  # For WebAssembly, clang 14 may move a v128.load_splat past a store to the same place. Its
  # vectorisers make such code; our own kernels do not.
  if(gait_for_wasm)
    target_compile_options(${name} PRIVATE -fno-vectorize -fno-slp-vectorize)
  endif()
  # MinGW's sqrt rounds twice, through the x87 unit. An unoptimised build would call it.
  if(MINGW)
    target_compile_definitions(${name} PRIVATE sqrt=__builtin_sqrt)
  endif()
  if(GAIT_SANITIZE)
    target_compile_options(${name} PRIVATE
      -fsanitize=${GAIT_SANITIZE} -fno-sanitize-recover=all -fno-omit-frame-pointer)
    target_link_options(${name} PRIVATE -fsanitize=${GAIT_SANITIZE})
    # Code that is inlined by force takes minutes to instrument, so it is not forced then.
    target_compile_definitions(${name} PRIVATE GT_SANITIZED)
  endif()
endfunction()

# gait_use_posix(SOURCE...) lets these files use POSIX. On Windows, headers stand in for what it lacks.
function(gait_use_posix)
  set_source_files_properties(${ARGN} PROPERTIES
    COMPILE_DEFINITIONS "_XOPEN_SOURCE=700;_DEFAULT_SOURCE;_DARWIN_C_SOURCE")
  if(WIN32)
    set(stand_ins ${PROJECT_SOURCE_DIR}/src/io/platform/windows)
    set_source_files_properties(${ARGN} PROPERTIES
      COMPILE_OPTIONS "-include;${stand_ins}/posix.h" INCLUDE_DIRECTORIES ${stand_ins})
  endif()
endfunction()

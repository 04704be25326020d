# The gait command. It sees only the public headers.
find_package(Threads REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS *.c)
set(platform platform/files.c platform/threads.c)
if(WIN32)
  enable_language(RC)
  list(APPEND platform platform/in_turn.c platform/windows/process.c)
  list(APPEND sources platform/windows/gait.rc)
else()
  list(APPEND platform platform/posix/process.c)
endif()
list(APPEND sources ${platform})
add_executable(gait-command ${sources})
gait_target(gait-command)
set_target_properties(gait-command PROPERTIES OUTPUT_NAME gait)
target_include_directories(gait-command PRIVATE .)
# Only platform/ may use more than standard C.
gait_use_posix(${platform})
if(MINGW)
  target_link_options(gait-command PRIVATE -static) # so that gait.exe needs no DLL beside it
endif()
target_link_libraries(gait-command PRIVATE gait-io gait gait-page Threads::Threads)

# The command writes its own man page and completions, so they cannot fall behind its options.
if(NOT CMAKE_CROSSCOMPILING)
  include(GNUInstallDirs)
  function(gait_describe folder name)
    set(file ${CMAKE_CURRENT_BINARY_DIR}/${name})
    add_custom_command(TARGET gait-command POST_BUILD BYPRODUCTS ${file}
      COMMAND gait-command ${ARGN} > ${file} VERBATIM)
    install(FILES ${file} DESTINATION ${folder})
  endfunction()
  gait_describe(${CMAKE_INSTALL_MANDIR}/man1 gait.1 manual)
  gait_describe(${CMAKE_INSTALL_DATADIR}/bash-completion/completions gait.bash completion bash)
  gait_describe(${CMAKE_INSTALL_DATADIR}/zsh/site-functions _gait completion zsh)
  gait_describe(${CMAKE_INSTALL_DATADIR}/fish/vendor_completions.d gait.fish completion fish)
  if(GAIT_VIEWER_PAGE OR NOT js_lacks)
    set(empty_page ${PROJECT_BINARY_DIR}/gait.html)
    add_custom_command(TARGET gait-command POST_BUILD BYPRODUCTS ${empty_page}
      COMMAND gait-command view -o ${empty_page} VERBATIM)
  endif()
endif()

# For the tests: the same command, but for a reader that is killed or hangs on request.
if(GAIT_TESTS AND CMAKE_SYSTEM_NAME STREQUAL Linux)
  add_executable(gait-faulty $<TARGET_OBJECTS:gait-command> ../tests/cli/faulty_reader.c)
  gait_target(gait-faulty)
  set_target_properties(gait-faulty PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)
  get_target_property(libraries gait-command LINK_LIBRARIES)
  target_link_libraries(gait-faulty PRIVATE ${libraries})
  target_link_options(gait-faulty PRIVATE LINKER:--wrap=gait_scene_load)
endif()

# What `cmake --install` and CPack deliver. docs/install.md describes it.
include(GNUInstallDirs)
include(CMakePackageConfigHelpers)

set(staging ${PROJECT_BINARY_DIR}/lib)
add_custom_target(gait-libraries)

# Sets `result` to what a delivered library is made of. On ELF systems that is one sealed object, so
# that even the static library shows only public names; elsewhere, the sources once more.
function(gait_contents library result)
  if(NOT CMAKE_EXECUTABLE_FORMAT STREQUAL ELF)
    get_target_property(sources ${library} SOURCES)
    set(${result} ${sources} PARENT_SCOPE)
    return()
  endif()
  set(object ${staging}/${library}.o)
  add_custom_command(OUTPUT ${object} DEPENDS ${library} gait ${PROJECT_SOURCE_DIR}/cmake/Seal.cmake
    COMMAND ${CMAKE_COMMAND} -DLINKER=${CMAKE_LINKER} -DNM=${CMAKE_NM} -DOBJCOPY=${CMAKE_OBJCOPY}
      -DLIBRARY=$<TARGET_FILE:${library}> -DUSES=$<TARGET_FILE:gait> -DOBJECT=${object}
      -P ${PROJECT_SOURCE_DIR}/cmake/Seal.cmake VERBATIM)
  # Two libraries use the object, and Make would have both write it at once.
  add_custom_target(${library}-sealed DEPENDS ${object})
  set(${result} ${object} PARENT_SCOPE)
endfunction()

# Delivers a library as LIBRARY-static and LIBRARY-shared, which hosts know as gait::NAME and
# gait::NAME-shared.
function(gait_deliver library name)
  gait_contents(${library} contents)
  add_library(${library}-static STATIC ${contents})
  add_library(${library}-shared SHARED ${contents})
  set_target_properties(${library}-static PROPERTIES EXPORT_NAME ${name})
  set_target_properties(${library}-shared PROPERTIES EXPORT_NAME ${name}-shared
    VERSION ${PROJECT_VERSION} SOVERSION ${GAIT_ABI} INSTALL_RPATH $ORIGIN)
  if(WIN32)
    target_compile_definitions(${library}-shared PRIVATE "GAIT_API=__declspec(dllexport)")
  endif()
  foreach(target ${library}-static ${library}-shared)
    gait_target(${target})
    set_target_properties(${target} PROPERTIES OUTPUT_NAME ${library} LINKER_LANGUAGE C
      ARCHIVE_OUTPUT_DIRECTORY ${staging} LIBRARY_OUTPUT_DIRECTORY ${staging})
    target_include_directories(${target} PRIVATE $<TARGET_PROPERTY:${library},INCLUDE_DIRECTORIES>
      INTERFACE $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>
        $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
    target_compile_definitions(${target} PRIVATE $<TARGET_PROPERTY:${library},COMPILE_DEFINITIONS>)
    target_link_libraries(${target} PRIVATE ${math_library})
    if(TARGET ${library}-sealed)
      add_dependencies(${target} ${library}-sealed)
    endif()
    add_dependencies(gait-libraries ${target})
    install(TARGETS ${target} EXPORT gait)
  endforeach()
  if(MSVC) # the import library would have the static one's name
    set_target_properties(${library}-static PROPERTIES OUTPUT_NAME ${library}-static)
  endif()
  configure_file(cmake/${library}.pc.in ${staging}/${library}.pc @ONLY)
  install(FILES ${staging}/${library}.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)
endfunction()

set(GAIT_ABI 1) # it never breaks, so this never changes
if(UNIX)
  set(math_library m)
endif()
file(RELATIVE_PATH pc_to_include
  ${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig ${CMAKE_INSTALL_FULL_INCLUDEDIR})

gait_deliver(gait gait)
if(GAIT_IO)
  gait_deliver(gait-io io)
  foreach(kind static shared)
    target_link_libraries(gait-io-${kind} PUBLIC gait-${kind} PRIVATE
      "$<BUILD_INTERFACE:${GAIT_IO_LIBRARIES}>")
  endforeach()
  target_link_libraries(gait-io-static INTERFACE $<INSTALL_INTERFACE:meshoptimizer>
    $<INSTALL_INTERFACE:z>)
  if(NOT TARGET gait-io-sealed)
    target_link_libraries(gait-io-shared PRIVATE gait) # for the insides that it uses
  endif()
  install(TARGETS gait-command)
endif()

install(DIRECTORY include/gait TYPE INCLUDE)
install(FILES README.md LICENSE TYPE DOC)
install(DIRECTORY docs TYPE DOC)

set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/gait)
install(EXPORT gait NAMESPACE gait:: FILE gait-config.cmake DESTINATION ${package_folder})
write_basic_package_version_file(${staging}/gait-config-version.cmake COMPATIBILITY AnyNewerVersion)
install(FILES ${staging}/gait-config-version.cmake DESTINATION ${package_folder})

set(CPACK_GENERATOR TGZ)
find_program(dpkg dpkg)
if(dpkg)
  list(APPEND CPACK_GENERATOR DEB)
endif()
set(CPACK_PACKAGE_CONTACT "The gait maintainers")
set(CPACK_PACKAGE_DESCRIPTION "Finds how far an animation clip carries and turns its character,
and keeps the feet planted when it plays: a C library, a command and a viewer.")
set(CPACK_PACKAGE_DIRECTORY ${PROJECT_BINARY_DIR}/packages)
set(CPACK_RESOURCE_FILE_LICENSE ${PROJECT_SOURCE_DIR}/LICENSE)
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION graphics)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS ON)
set(CPACK_DEBIAN_PACKAGE_SUGGESTS "libmeshoptimizer-dev, zlib1g-dev")
include(CPack)

# Each NAME.c is the program example-NAME, and a test that passes if it exits 0. NAME.cmake, where
# there is one, sets the `libraries` that it needs beyond libgait and the `arguments` of its test.
file(GLOB examples CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} *.c)
list(TRANSFORM examples REPLACE "\\.c$" "")
foreach(name IN LISTS examples)
  set(libraries "")
  set(arguments "")
  add_executable(example-${name} ${name}.c)
  gait_target(example-${name})
  include(${CMAKE_CURRENT_SOURCE_DIR}/${name}.cmake OPTIONAL)
  target_link_libraries(example-${name} PRIVATE ${libraries} gait)
  add_test(NAME examples/${name} COMMAND example-${name} ${arguments})
endforeach()

add_test(NAME examples/tutorial-commands COMMAND ${CMAKE_CURRENT_LIST_DIR}/tutorial.sh
  WORKING_DIRECTORY ${PROJECT_BINARY_DIR})
set_tests_properties(examples/tutorial-commands PROPERTIES FIXTURES_SETUP tutorial-pack)

set(arguments ${PROJECT_BINARY_DIR}/tutorial/dwarf.gait)
# The stick asks for 2 m/s for three seconds, so it stops 6 m along.
cmake_language(DEFER CALL set_tests_properties examples/tutorial PROPERTIES
  FIXTURES_REQUIRED tutorial-pack PASS_REGULAR_EXPRESSION "4 s: x = 6 m\n5 s: x = 6 m"
  FAIL_REGULAR_EXPRESSION Sanitizer)

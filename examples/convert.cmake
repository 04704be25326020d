set(libraries gait-io)
set(arguments ${PROJECT_BINARY_DIR}/hero.glb ${CMAKE_CURRENT_BINARY_DIR}/walk.gait)
# The walk covers 1.4 m a second.
cmake_language(DEFER CALL set_tests_properties examples/convert PROPERTIES
  PASS_REGULAR_EXPRESSION "^1\\.40 m/s" FAIL_REGULAR_EXPRESSION Sanitizer)

set(libraries gait-io)
set(arguments ${PROJECT_BINARY_DIR}/hero.glb walk)
# The walk covers 1.4 m a second, on hips nearly a metre up.
cmake_language(DEFER CALL set_tests_properties examples/walk PROPERTIES
  PASS_REGULAR_EXPRESSION "is 2\\.80 ahead, and its root at 0\\.[89]" FAIL_REGULAR_EXPRESSION Sanitizer)

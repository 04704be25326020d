set(libraries gait-io)
set(arguments ${PROJECT_BINARY_DIR}/hero.glb)
# The run covers 2.8 m in 0.7 s.
cmake_language(DEFER CALL set_tests_properties examples/steer PROPERTIES
  PASS_REGULAR_EXPRESSION "along X at 4\\.0" FAIL_REGULAR_EXPRESSION Sanitizer)

set(libraries gait-io)
set(arguments ${PROJECT_BINARY_DIR}/hero.glb)

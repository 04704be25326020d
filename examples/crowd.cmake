find_package(OpenMP REQUIRED COMPONENTS C)
set(libraries gait-io OpenMP::OpenMP_C)
set(arguments ${PROJECT_BINARY_DIR}/hero.glb)

find_package(PkgConfig REQUIRED)
pkg_check_modules(ODE REQUIRED IMPORTED_TARGET ode)
set(libraries gait-io PkgConfig::ODE)
set(arguments ${PROJECT_BINARY_DIR}/hero.glb)

# Short names for CMake's presets. CMAKE_FLAGS are passed on, as in
#     make CMAKE_FLAGS=-DGAIT_WERROR=ON

JOBS ?= $(shell getconf _NPROCESSORS_ONLN)
export CMAKE_GENERATOR ?= $(if $(shell command -v ninja),Ninja,Unix Makefiles)
MAKEFLAGS += --no-print-directory

# By their Debian names.
PACKAGES := gcc libc6-dev cmake pkg-config libjson-c-dev libmeshoptimizer-dev libassimp-dev
TEST_PACKAGES := libcmocka-dev libode-dev

configure = cmake --preset $(1) --log-level=WARNING $(CMAKE_FLAGS) >/dev/null || \
	{ echo 'If a package is missing, `make packages` installs or names it.' >&2; exit 1; }
build = cmake --build build --parallel $(JOBS) --target

.PHONY: all package packages demo test test-blender bench bench-bvh fuzz clean help
.NOTPARALLEL:

all: ## Build build/gait, the libraries and the demo character, build/hero.glb; install nothing
	@$(call configure,release)
	@$(build) gait-command hero gait-libraries

packages: ## Install the Debian packages that are missing; on other systems, name them
	@scripts/need $(PACKAGES)

demo: packages all ## Find a clip's travel, take it out and play it back
	@demo/tour

test: ## Install what is missing, then build and run the tests
	@scripts/need $(PACKAGES) $(TEST_PACKAGES)
	@$(call configure,test)
	@$(build) all
	@ctest --preset test --parallel $(JOBS)

bench: ## Build build/gait-bench and run it, with ARGS
	@$(call configure,release)
	@$(build) gait-bench
	@build/gait-bench $(ARGS)

bench-bvh: all ## Time BVH loading against three.js, on FILES or the demo clips (needs `npm ci`)
	@$(build) time-load
	@node --import tsx bench/bvh/against-three.ts $(FILES)

test-blender: all ## Check that Blender finds the same joints, in FILES or the demo character (needs `npm ci`)
	@scripts/need blender python3-numpy
	@node --import tsx tests/engines/blender.ts $(FILES)

fuzz: ## Fuzz each parser, or those in NAMES, for TIME seconds (600; needs clang)
	@fuzz/run $(or $(TIME),600) $(NAMES)

package: all ## Make a tarball and a .deb in build/packages
	@cpack --config build/CPackConfig.cmake

clean: ## Remove every build folder
	rm -rf build build-*

help: ## List these targets
	@awk -F ':.*## ' '/^[a-z-]+:.*## / { printf "%-10s %s\n", $$1, $$2 }' Makefile

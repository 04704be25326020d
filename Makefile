# Short names for CMake's presets. CMAKE_FLAGS are passed on, as in
#     make CMAKE_FLAGS=-DGAIT_WERROR=ON

JOBS ?= $(shell getconf _NPROCESSORS_ONLN)
export CMAKE_GENERATOR ?= $(if $(shell command -v ninja),Ninja,Unix Makefiles)
MAKEFLAGS += --no-print-directory

# By their Debian names.
PACKAGES := gcc libc6-dev cmake pkg-config libmeshoptimizer-dev zlib1g-dev
VIEWER_PACKAGES := clang lld wasi-libc libclang-rt-dev-wasm32 nodejs npm
TEST_PACKAGES := libcmocka-dev libode-dev chromium

configure = cmake --preset $(1) --log-level=WARNING $(CMAKE_FLAGS) >/dev/null || \
	{ echo 'If a package is missing, `make packages` installs or names it.' >&2; exit 1; }
build = cmake --build build --parallel $(JOBS) --target

.PHONY: all package packages demo test test-blender bench bench-bvh fuzz clean help
.PHONY: play viewer viewer-tools npm-package bench-web picture reference
.NOTPARALLEL:

all: ## Build build/gait, build/gait.html, the libraries and the demo character, build/hero.glb; install nothing
	@$(call configure,release)
	@$(build) gait-command hero gait-libraries

packages: ## Install the Debian packages that are missing; on other systems, name them
	@scripts/need $(PACKAGES)

# Without npm the rest still builds, and `gait view` says what it lacks.
viewer-tools:
	@scripts/need $(VIEWER_PACKAGES)
	@[ node_modules/.package-lock.json -nt package-lock.json ] || ! command -v npm >/dev/null || { \
		echo 'Installing npm packages into node_modules' >&2; \
		npm ci --prefer-offline --no-audit --no-fund --loglevel error >/dev/null; }

viewer: packages viewer-tools all ## The same as `all`, after installing what `gait view` needs

demo: viewer ## Find a clip's travel, take it out, play it back, and open the viewer
	@demo/tour

test: viewer-tools ## Install what is missing, then build and run the tests
	@scripts/need $(PACKAGES) $(TEST_PACKAGES)
	@$(call configure,test)
	@$(build) all
	@ctest --preset test --parallel $(JOBS)
	@$(build) npm-package
	@npm test --silent

bench: ## Build build/gait-bench and run it, with ARGS
	@$(call configure,release)
	@$(build) gait-bench
	@build/gait-bench $(ARGS)

bench-bvh: all ## Time BVH loading against three.js, on FILES or the demo clips (needs `npm ci`)
	@$(build) time-load
	@node --import tsx bench/bvh/against-three.ts $(FILES)

bench-web: viewer ## Time a crowd in WebAssembly against three.js, on FILES (a GLB, then clips)
	@node --import tsx bench/web/against-mixer.ts $(FILES)

npm-package: viewer ## Make the npm package, build/gait-motion-VERSION.tgz
	@$(build) npm-package
	@cd build && npm pack --silent ./package

play: viewer ## Make playable three.js and Babylon.js pages in build/play, of MODEL or the demo character
	@node --import tsx examples/play/build.ts $(MODEL)

reference: packages viewer-tools ## Write docs/reference and bindings/js/REFERENCE.md from the sources
	@[ -f build/CMakeCache.txt ] || $(call configure,release)
	@$(build) gait-command
	@npm run --silent reference

picture: viewer ## Make the manual's pictures: docs/hero.gif and docs/pictures
	@scripts/need chromium
	@node --import tsx viewer/tools/picture.ts docs/hero.gif
	@node --import tsx scripts/pictures/make.ts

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

/* Fuzzes the FBX reader. */
#include "support.h"

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
    fuzz_scene(fuzz_file("input.fbx", bytes, size));
    return 0;
}

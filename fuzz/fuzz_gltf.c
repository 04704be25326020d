/* Fuzzes the glTF and GLB reader. */
#include "support.h"

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
    /* Other formats have targets of their own. */
    if (size > 0 && bytes[0] != '{' && bytes[0] != 'g') return 0;
    fuzz_scene(fuzz_file("input.glb", bytes, size));
    return 0;
}

/* Fuzzes an animation's extras (gaitRootMotion, gaitClip and flutter3dRootMotion) inside an
 * otherwise valid file. */
#include "support.h"

#include <stdlib.h>
#include <string.h>

/* Four nodes. The hips have three keys, at 0, 0.5 and 1 s, and bob at a height of 1. */
static const char start[] =
    "{\"asset\":{\"version\":\"2.0\"},\"nodes\":[{\"name\":\"Armature\",\"children\":[1]},"
    "{\"name\":\"Hips\",\"translation\":[0,1,0],\"children\":[2,3]},"
    "{\"name\":\"LeftFoot\",\"translation\":[0.1,-1,0]},"
    "{\"name\":\"RightFoot\",\"translation\":[-0.1,-1,0]}],"
    "\"buffers\":[{\"byteLength\":48,\"uri\":\"data:;base64,"
    "AAAAAAAAAD8AAIA/AAAAAAAAgD8AAAAAAAAAAAAAkD8AAAAAAAAAAAAAgD8AAAAA\"}],"
    "\"bufferViews\":[{\"buffer\":0,\"byteLength\":48}],\"accessors\":["
    "{\"bufferView\":0,\"componentType\":5126,\"count\":3,\"type\":\"SCALAR\"},"
    "{\"bufferView\":0,\"byteOffset\":12,\"componentType\":5126,\"count\":3,\"type\":\"VEC3\"}],"
    "\"animations\":[{\"samplers\":[{\"input\":0,\"output\":1}],"
    "\"channels\":[{\"sampler\":0,\"target\":{\"node\":1,\"path\":\"translation\"}}],\"extras\":";
static const char end[] = "}]}";

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
    size_t before = sizeof start - 1;
    size_t whole = before + size + sizeof end - 1;
    char *text = malloc(whole + 1);
    if (!text) return 0;
    memcpy(text, start, before);
    memcpy(text + before, bytes, size);
    memcpy(text + before + size, end, sizeof end);
    fuzz_scene(fuzz_file("input.gltf", text, whole));
    free(text);
    return 0;
}

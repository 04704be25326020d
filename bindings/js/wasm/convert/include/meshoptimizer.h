/* Stands in for meshoptimizer's header in WebAssembly, where its npm package does the work. These
 * are the functions that libgait-io calls. src/convert/codecs.ts supplies them. */
#ifndef GAIT_JS_MESHOPTIMIZER_H
#define GAIT_JS_MESHOPTIMIZER_H

#include <stddef.h>

#define MESHOPTIMIZER_VERSION 1000
#define MESHOPT_IMPORTED(name) __attribute__((import_module("codecs"), import_name(#name))) name

/* Each decoder returns 0, or another number if the data is damaged. */
int MESHOPT_IMPORTED(meshopt_decodeVertexBuffer)(void *to, size_t count, size_t stride,
                                                 const unsigned char *from, size_t size);
int MESHOPT_IMPORTED(meshopt_decodeIndexBuffer)(void *to, size_t count, size_t stride,
                                                const unsigned char *from, size_t size);
int MESHOPT_IMPORTED(meshopt_decodeIndexSequence)(void *to, size_t count, size_t stride,
                                                  const unsigned char *from, size_t size);

/* Returns the encoded size, or 0 if that is more than `room`. */
size_t MESHOPT_IMPORTED(meshopt_encodeVertexBuffer)(unsigned char *to, size_t room,
                                                    const void *from, size_t count, size_t stride);

/* Generous: the codec pads to 16 elements, and adds a few header bits and a short tail. */
static inline size_t meshopt_encodeVertexBufferBound(size_t count, size_t stride) {
    return (count + count / 8 + 64) * stride + 64;
}

#endif

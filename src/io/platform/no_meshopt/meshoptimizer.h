/* Stands in for meshoptimizer's header in a build without it. Version 0 makes the glTF reader say
 * so when it meets compressed data, and none of these is called. */
#ifndef GT_IO_PLATFORM_NO_MESHOPT_H
#define GT_IO_PLATFORM_NO_MESHOPT_H

#include <stddef.h>

#define MESHOPTIMIZER_VERSION 0

typedef int gt_meshopt_decoder(void *, size_t, size_t, const unsigned char *, size_t);

#define meshopt_decodeVertexBuffer ((gt_meshopt_decoder *)0)
#define meshopt_decodeIndexBuffer ((gt_meshopt_decoder *)0)
#define meshopt_decodeIndexSequence ((gt_meshopt_decoder *)0)
#define meshopt_encodeVertexBufferBound(count, stride) 0
#define meshopt_encodeVertexBuffer(to, room, from, count, stride) ((void)(count), 0)

#endif

/* Decompression, which the host provides: zlib natively, or its counterpart in JavaScript. */
#ifndef GT_IO_PLATFORM_INFLATE_H
#define GT_IO_PLATFORM_INFLATE_H

#include "io/files.h"

/* Inflates a zlib stream (RFC 1950) that must fill `to` exactly. Returns GAIT_ERROR_DATA if it is
 * damaged or has another size, and GAIT_ERROR_MEMORY if the allocator fails. */
gait_status gt_inflate(const gait_allocator *allocator, const unsigned char *from, size_t size,
                       gt_bytes to);

#endif

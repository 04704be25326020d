/* gt_inflate, by zlib. */
#include "io/platform/inflate.h"

#define ZLIB_CONST
#include <zlib.h>

static void *allocate_for_zlib(void *allocator, unsigned count, unsigned size) {
    return gt_alloc(allocator, count, size);
}

static void release_for_zlib(void *allocator, void *block) {
    gt_free(allocator, block);
}

gait_status gt_inflate(const gait_allocator *allocator, const unsigned char *from, size_t size,
                       gt_bytes to) {
    z_stream stream = {.next_in = from,
                       .avail_in = (unsigned)size,
                       .next_out = to.data,
                       .avail_out = (unsigned)to.size,
                       .zalloc = allocate_for_zlib,
                       .zfree = release_for_zlib,
                       .opaque = (void *)allocator};
    if (inflateInit(&stream) != Z_OK) return GAIT_ERROR_MEMORY;
    int result = inflate(&stream, Z_FINISH);
    inflateEnd(&stream);
    if (result == Z_MEM_ERROR) return GAIT_ERROR_MEMORY;
    return result == Z_STREAM_END && stream.avail_out == 0 ? GAIT_OK : GAIT_ERROR_DATA;
}

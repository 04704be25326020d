/* The filters of meshopt compression, as the EXT_meshopt_compression specification defines them.
 *
 * meshoptimizer has these too, but how it rounds depends on its version and on the processor, and
 * gait must read the same keys everywhere. Each works in place, on `count` decoded elements. */
#ifndef GT_IO_GLTF_READ_FILTERS_H
#define GT_IO_GLTF_READ_FILTERS_H

#include <stddef.h>

/* `stride` is 4 or 8. */
void gt_unfilter_octahedral(unsigned char *bytes, size_t count, size_t stride);

/* An element has 8 bytes. */
void gt_unfilter_quaternions(unsigned char *bytes, size_t count);

/* An element has 4 bytes. */
void gt_unfilter_exponential(unsigned char *bytes, size_t count);

#endif

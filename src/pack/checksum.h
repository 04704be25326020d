/* CRC-32, as in zlib and PNG, so that any language can check a pack. */
#ifndef GT_PACK_CHECKSUM_H
#define GT_PACK_CHECKSUM_H

#include <stddef.h>
#include <stdint.h>

enum { GT_CRC_SLICES = 8 }; /* Bytes taken at a time. */

typedef struct gt_crc {
    uint32_t tables[GT_CRC_SLICES][256];
} gt_crc;

void gt_crc_init(gt_crc *crc);

uint32_t gt_crc_of(const gt_crc *crc, const void *bytes, size_t size);

#endif

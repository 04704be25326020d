/* CRC-32 by the slicing-by-8 method. */
#include "pack/checksum.h"

static const uint32_t CRC_POLYNOMIAL = 0xEDB88320;

/* Table N holds what a byte adds to the sum once N more have followed it. */
void gt_crc_init(gt_crc *crc) {
    for (uint32_t byte = 0; byte < 256; byte++) {
        uint32_t sum = byte;
        for (int slice = 0; slice < GT_CRC_SLICES; slice++) {
            for (int bit = 0; bit < 8; bit++)
                sum = sum >> 1 ^ (sum & 1) * CRC_POLYNOMIAL;
            crc->tables[slice][byte] = sum;
        }
    }
}

uint32_t gt_crc_of(const gt_crc *crc, const void *bytes, size_t size) {
    const uint32_t(*tables)[256] = crc->tables;
    const uint8_t *at = bytes;
    uint32_t sum = UINT32_MAX;
    for (; size >= GT_CRC_SLICES; size -= GT_CRC_SLICES, at += GT_CRC_SLICES)
        sum = tables[7][(at[0] ^ sum) & 0xFF] ^ tables[6][(at[1] ^ sum >> 8) & 0xFF] ^
              tables[5][(at[2] ^ sum >> 16) & 0xFF] ^ tables[4][at[3] ^ sum >> 24] ^
              tables[3][at[4]] ^ tables[2][at[5]] ^ tables[1][at[6]] ^ tables[0][at[7]];
    for (; size > 0; size--, at++)
        sum = tables[0][(*at ^ sum) & 0xFF] ^ sum >> 8;
    return ~sum;
}

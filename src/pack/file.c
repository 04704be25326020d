/* The .gait file: a header, a table of sections, and the sections. See docs/pack.md. */
#include "pack/checksum.h"
#include "pack/pack.h"
#include "pose/checks.h"

/* The line endings and the high bit reveal a file that was transferred as text. */
static const unsigned char PACK_MAGIC[8] = {0x89, 'G', 'A', 'I', 'T', '\r', '\n', 0x1A};

enum { PACK_VERSION = 1, READ_ALIGNMENT = 8 };

typedef struct pack_header {
    unsigned char magic[sizeof PACK_MAGIC];
    uint32_t version;
    uint32_t checksum; /* Covers the next field to the end of the section table. */
    uint64_t size;
    uint64_t section_count;
} pack_header;

typedef struct section_entry {
    char tag[GT_TAG_SIZE];
    uint32_t checksum;
    uint64_t size;
} section_entry;

/* Keys are used in place, so their bytes cannot be swapped. */
static gait_status check_byte_order(gait_error *error) {
    const uint16_t one = 1;
    if (*(const unsigned char *)&one == 1) return GAIT_OK;
    return GT_FAIL(error, GAIT_ERROR_UNSUPPORTED, "packs need a little-endian processor");
}

static size_t section_table_end(size_t section_count) {
    return sizeof(pack_header) + section_count * sizeof(section_entry);
}

static uint32_t table_checksum(const gt_crc *crc, const char *bytes, size_t section_count) {
    size_t start = offsetof(pack_header, size);
    return gt_crc_of(crc, bytes + start, section_table_end(section_count) - start);
}

size_t gait_pack_size(const gait_pack *pack) {
    if (!pack) return 0;
    size_t size = section_table_end((size_t)pack->section_count);
    for (int i = 0; i < pack->section_count; i++)
        size += pack->sections[i].size;
    return size;
}

gait_status gait_pack_save(const gait_pack *pack, void *bytes, size_t size, gait_error *error) {
    if (!pack || !bytes) return GT_FAIL(error, GAIT_ERROR_ARGUMENT, "no pack, or no room for it");
    if (size < gait_pack_size(pack))
        return GT_FAIL(error, GAIT_ERROR_ARGUMENT, "the pack takes %zu bytes, not %zu",
                       gait_pack_size(pack), size);
    GT_TRY(check_byte_order(error));
    gt_crc crc;
    gt_crc_init(&crc);
    char *file = bytes;
    size_t count = (size_t)pack->section_count;
    size_t offset = section_table_end(count);
    for (size_t i = 0; i < count; i++) {
        const gt_section *section = &pack->sections[i];
        section_entry row = {{0}, gt_crc_of(&crc, section->bytes, section->size), section->size};
        memcpy(row.tag, section->tag, GT_TAG_SIZE);
        memcpy(file + section_table_end(i), &row, sizeof row);
        memcpy(file + offset, section->bytes, section->size);
        offset += section->size;
    }
    pack_header header = {{0}, PACK_VERSION, 0, offset, count};
    memcpy(header.magic, PACK_MAGIC, sizeof PACK_MAGIC);
    memcpy(file, &header, sizeof header);
    header.checksum = table_checksum(&crc, file, count);
    memcpy(file, &header, sizeof header);
    return GAIT_OK;
}

static gait_status read_pack_header(const gt_crc *crc, const char *bytes, size_t size,
                                    pack_header *header, gait_error *error) {
    if (size < sizeof PACK_MAGIC || memcmp(bytes, PACK_MAGIC, sizeof PACK_MAGIC) != 0)
        return GT_BAD_DATA(error, "byte 0: this is not a .gait pack");
    if (size < sizeof *header) return GT_BAD_DATA(error, "byte %zu: the header is cut short", size);
    memcpy(header, bytes, sizeof *header);
    if (header->version != PACK_VERSION)
        return GT_FAIL(error, GAIT_ERROR_UNSUPPORTED,
                       "the pack is of version %lu; this gait reads version %d",
                       (unsigned long)header->version, PACK_VERSION);
    if (header->size != size)
        return GT_BAD_DATA(error, "the pack has %zu bytes, but its header says %llu", size,
                           (unsigned long long)header->size);
    if (header->section_count < 1 || header->section_count > INT32_MAX ||
        header->section_count > (size - sizeof *header) / sizeof(section_entry) ||
        table_checksum(crc, bytes, (size_t)header->section_count) != header->checksum)
        return GT_BAD_DATA(error, "byte %zu: the table of sections is damaged", sizeof *header);
    return GAIT_OK;
}

/* `left` is the size of the file from `bytes` on. */
static gait_status read_pack_section(gait_pack *pack, const gt_crc *crc, section_entry row,
                                     const char *bytes, size_t left, gait_error *error) {
    if (row.size > left || row.size % GT_ARRAY_ALIGNMENT != 0)
        return GT_BAD_DATA(error, "its size is past the file's end, or no multiple of %d",
                           GT_ARRAY_ALIGNMENT);
    gt_section section = {
        .bytes = bytes, .size = (size_t)row.size, .arena = gt_arena_make(&pack->arena.allocator)};
    memcpy(section.tag, row.tag, GT_TAG_SIZE);
    if (gt_crc_of(crc, bytes, section.size) != row.checksum)
        return GT_BAD_DATA(error, "it is damaged: its checksum does not match");
    return gt_pack_adopt(pack, &section, error);
}

static gait_status read_pack_file(gait_pack *pack, const char *bytes, size_t size,
                                  gait_error *error) {
    gt_crc crc;
    gt_crc_init(&crc);
    pack_header header;
    GT_TRY(read_pack_header(&crc, bytes, size, &header, error));
    if ((uintptr_t)bytes % READ_ALIGNMENT != 0) bytes = gt_arena_copy(&pack->arena, bytes, 1, size);
    if (!bytes) return GT_NO_MEMORY(error);
    size_t offset = section_table_end((size_t)header.section_count);
    for (size_t i = 0; i < header.section_count; i++) {
        section_entry row;
        memcpy(&row, bytes + section_table_end(i), sizeof row);
        gait_status status =
            read_pack_section(pack, &crc, row, bytes + offset, size - offset, error);
        if (status != GAIT_OK) {
            gt_error_within(error, "section %zu, at byte %zu", i, offset);
            return status;
        }
        offset += (size_t)row.size;
    }
    return offset == size ? GAIT_OK : GT_BAD_DATA(error, "byte %zu is in no section", offset);
}

gait_status gait_pack_load(const void *bytes, size_t size, const gait_allocator *allocator,
                           gait_pack **pack, gait_error *error) {
    if (pack) *pack = NULL;
    if (!pack || (!bytes && size > 0))
        return GT_FAIL(error, GAIT_ERROR_ARGUMENT, "no bytes, or no output pointer for the pack");
    GT_TRY(check_byte_order(error));
    gait_pack *loaded;
    GT_TRY(gt_pack_create(allocator, &loaded, error));
    gait_status status = read_pack_file(loaded, bytes, size, error);
    if (status == GAIT_OK)
        *pack = loaded;
    else
        gait_pack_destroy(loaded);
    return status;
}

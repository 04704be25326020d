/* The syntax of an FBX file. Both encodings are a tree of records, each with a name, a list of
 * values and children. Arrays stay as they are in the file until someone asks for their numbers. */
#ifndef GT_IO_FBX_RECORDS_RECORDS_H
#define GT_IO_FBX_RECORDS_RECORDS_H

#include "io/files.h"

enum {
    GT_FBX_OLDEST_VERSION = 6100,
    GT_FBX_VERSION_7 = 7000, /* From here on, objects have numeric ids and arrays are one value. */
    GT_FBX_MAX_NESTING = 64  /* Levels of records. Exporters write fewer than ten. */
};

typedef enum gt_fbx_value_kind {
    GT_FBX_INTEGER, /* A bare letter, such as the L of a linear key, is its character code. */
    GT_FBX_REAL,
    GT_FBX_TEXT,  /* Ends with a zero. An object's name is "Class::name" in both encodings. */
    GT_FBX_BYTES, /* An embedded file. */
    GT_FBX_ARRAY
} gt_fbx_value_kind;

typedef struct gt_fbx_value {
    union {
        int64_t integer;
        double real;
        const char *text;
        /* For an array: its type code in a binary file, or its first number in an ASCII one. */
        const unsigned char *bytes;
    };
    uint32_t size; /* Bytes of text or of a file, or elements of an array. */
    gt_fbx_value_kind kind;
} gt_fbx_value;

typedef struct gt_fbx_record {
    const char *name;
    gt_fbx_value *values;
    struct gt_fbx_record *children, *next;
    int value_count;
    uint32_t offset; /* The position of its first byte in the file. */
} gt_fbx_record;

/* A file being read, with the memory and the limits of everything that is made from it. */
typedef struct gt_fbx_file {
    const unsigned char *bytes; /* Followed by a zero. */
    size_t size;
    bool is_binary, is_big_endian;
    int version;
    gt_fbx_record root;
    size_t footer_size; /* The bytes after a binary file's last record, which are not read. */
    gait_error *error;
    gt_arena arena;
    unsigned char *free_space; /* Small allocations are cut from larger blocks of the arena. */
    size_t free_size;
    gait_status allocation_failure;
    uint64_t memory, work; /* Bytes allocated and steps taken, which the file's size limits. */
} gt_fbx_file;

/* Fills in the version and the root of a file whose bytes, arena and error are set. */
gait_status gt_fbx_parse(gt_fbx_file *file);
gait_status gt_fbx_parse_binary(gt_fbx_file *file);
gait_status gt_fbx_parse_ascii(gt_fbx_file *file);

/* Fails unless the file's version is one that this reader knows. */
gait_status gt_fbx_check_version(const gt_fbx_file *file, size_t offset);

/* Fills the error with the byte or line of an offset and a cause, and evaluates to `status`. */
#define GT_FBX_FAIL(file, offset, status, ...)                                                     \
    (gt_error_set((file)->error, status, __VA_ARGS__), gt_fbx_blame(file, offset), status)

#define GT_FBX_BAD(file, offset, ...) GT_FBX_FAIL(file, offset, GAIT_ERROR_DATA, __VA_ARGS__)

void gt_fbx_blame(const gt_fbx_file *file, size_t offset);

/* Returns zeroed items, or NULL with the error and `allocation_failure` set. */
void *gt_fbx_allocate(gt_fbx_file *file, size_t count, size_t size);

/* Points `pointer` at `count` zeroed items, or returns the failure from the calling function. */
#define GT_FBX_NEW(file, pointer, count)                                                           \
    do {                                                                                           \
        (pointer) = gt_fbx_allocate(file, (size_t)(count), sizeof *(pointer));                     \
        if (!(pointer))                                                                            \
            return (file)->allocation_failure == GAIT_ERROR_LIMIT ? GAIT_ERROR_LIMIT               \
                                                                  : GAIT_ERROR_MEMORY;             \
    } while (0)

/* Adds to the count of steps, and fails once that is past the limit. Every loop whose length the
 * file can multiply, by sharing an object or repeating a curve, counts its steps. */
gait_status gt_fbx_spend(gt_fbx_file *file, uint64_t steps, const gt_fbx_record *where);

/* Reading records. Each function accepts NULL for a record that is absent. */

static inline bool gt_fbx_equal(const char *a, const char *b) {
    return *a == *b && strcmp(a, b) == 0;
}

/* The first record of that name among `record` and its later siblings. */
const gt_fbx_record *gt_fbx_find(const gt_fbx_record *record, const char *name);

static inline const gt_fbx_record *gt_fbx_child(const gt_fbx_record *parent, const char *name) {
    return parent ? gt_fbx_find(parent->children, name) : NULL;
}

/* NOLINTBEGIN(bugprone-macro-parentheses): `child` is declared here */
#define GT_FBX_EACH(child, parent, name)                                                           \
    for (const gt_fbx_record *child = gt_fbx_child(parent, name); (child);                         \
         (child) = gt_fbx_find((child)->next, name))
/* NOLINTEND(bugprone-macro-parentheses) */

/* A value as text, or "" if it is none. */
const char *gt_fbx_text(const gt_fbx_record *record, int index);

/* A value as a finite number, or `otherwise`. */
double gt_fbx_number(const gt_fbx_record *record, int index, double otherwise);

typedef struct gt_fbx_array {
    double *items;
    int count;
} gt_fbx_array;

/* The numbers of a record: its array or, before version 7, its values. An absent record has none.
 * Infinities and NaNs, which exporters do write, become zero. */
gait_status gt_fbx_read_array(gt_fbx_file *file, const gt_fbx_record *record, gt_fbx_array *array);

/* The same for an array of 32-bit floats whose bits matter. Each item is the bits, as a number. */
gait_status gt_fbx_read_float_bits(gt_fbx_file *file, const gt_fbx_record *record,
                                   gt_fbx_array *array);

/* An array's item as an index below `count`, or GAIT_NONE. */
static inline int gt_fbx_index(double item, int count) {
    return item >= 0 && item < count ? (int)item : GAIT_NONE;
}

/* For the two parsers and the array reader. */

/* An unsigned integer of 1, 2, 4 or 8 bytes, in the file's byte order. */
static inline uint64_t gt_fbx_load(const gt_fbx_file *file, const unsigned char *at, int size) {
    uint64_t bits = 0;
    /* Compilers turn this spelling into one load. */
    for (int i = 0; i + 4 <= size; i += 4)
        bits |= (uint64_t)(at[i] | at[i + 1] << 8 | at[i + 2] << 16 | (uint32_t)at[i + 3] << 24)
                << 8 * i;
    if (size >= 4 && !file->is_big_endian) return bits;
    bits = 0;
    for (int i = 0; i < size; i++)
        bits |= (uint64_t)at[i] << 8 * (file->is_big_endian ? size - 1 - i : i);
    return bits;
}

/* The size of a binary number with this type code, or 0 if the code is not a number's. */
int gt_fbx_number_size(int type);

/* Decodes a binary number. */
gt_fbx_value gt_fbx_binary_number(const gt_fbx_file *file, int type, const unsigned char *at);

/* Skips white space and comments. */
const char *gt_fbx_skip_space(const char *at);

/* Reads an ASCII number or bare word, and returns its end. Returns NULL if there is none. */
const char *gt_fbx_ascii_number(const char *at, gt_fbx_value *value);

#endif

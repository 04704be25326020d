/* What every other header builds on: the version, errors and the allocator.
 *
 * The rules of the whole API:
 * - A function that can fail returns a gait_status, and takes a gait_error last, which may be NULL.
 *   After a failure its objects are as they were. Nothing aborts or prints.
 * - A function that makes an object takes an allocator (NULL: malloc) just before the place for its
 *   result. The object's destroy function takes NULL too.
 * - NULL in place of an object is an error. A function that returns no status then does nothing,
 * and gives zero or the like.
 * - Options and growable results begin with their size. Run their init function with sizeof, then
 *   assign. Zero is a value, never "default"; NULL options mean the defaults.
 * - Space is glTF's: right-handed, +Y up, +Z forward; positive yaw turns +Z towards +X. Times are
 *   in seconds, angles in radians, lengths in the units of the keys.
 * - There are no globals. Any number of threads may use an object through const pointers. */
#ifndef GAIT_BASE_H
#define GAIT_BASE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define GAIT_VERSION "0.1.0"

#ifndef GAIT_API
#ifdef __GNUC__
#define GAIT_API __attribute__((visibility("default")))
#else
#define GAIT_API
#endif
#endif

#ifdef __cplusplus
extern "C" {
#endif

/* In place of an index: there is none. */
#define GAIT_NONE (-1)

/* In place of an option's index or amount, where its comment allows it: let gait choose. */
#define GAIT_AUTO (-1)

typedef enum gait_status {
    GAIT_OK = 0,
    GAIT_ERROR_MEMORY = 1,      /* the allocator returned NULL */
    GAIT_ERROR_ARGUMENT = 2,    /* an argument or option is out of its range */
    GAIT_ERROR_NOT_FOUND = 3,   /* nothing has that name */
    GAIT_ERROR_DATA = 4,        /* keys, nodes or a file are malformed or inconsistent */
    GAIT_ERROR_UNSUPPORTED = 5, /* valid, but not something that this build can do */
    GAIT_ERROR_LIMIT = 6,       /* past a documented limit */
    GAIT_ERROR_IO = 7           /* a file could not be read or written */
} gait_status;

/* Filled when a call fails. The message is UTF-8 and names the place and the cause. It may quote
 * names from the input, so escape it as you would them. */
typedef struct gait_error {
    gait_status status;
    char message[1020];
} gait_error;

/* Where an object gets its memory. Objects keep a copy of this struct. */
typedef struct gait_allocator {
    void *(*allocate)(void *context, size_t size); /* aligned as malloc's, or NULL */
    void (*release)(void *context, void *block);   /* never given NULL */
    void *context;
} gait_allocator;

/* The GAIT_VERSION that the library was built as. */
GAIT_API const char *gait_version(void);

#ifdef __cplusplus
}
#endif

#endif

/* The version, errors and the allocator, which every other header builds on.
 *
 * These rules hold for the whole API:
 * - A function that can fail returns a gait_status and takes a gait_error last, which may be NULL.
 *   A failed call leaves its objects unchanged. Nothing aborts or prints.
 * - A function that creates an object takes an allocator (NULL means malloc) just before its output
 *   parameter. Every destroy function accepts NULL.
 * - Passing NULL for an object is an error. A function that returns no status then does nothing,
 *   and returns zero, NULL or GAIT_NONE.
 * - Options and results that may grow begin with their size. Call their init function with sizeof,
 *   then assign fields. Zero is a value, never "default". NULL options mean the defaults.
 * - To list what an object holds, call its getter with each index from 0. Read the count first or,
 *   where there is none, stop when the getter returns NULL or GAIT_NONE.
 * - To take a snapshot, copy the bytes that the object's block function returns. To go back, pass
 *   the copy to its restore function.
 * - Coordinates are glTF's: right-handed, +Y up, +Z forward. Positive yaw turns +Z towards +X.
 *   Times are in seconds, angles in radians, and lengths in the units of the clips.
 * - There are no globals. Any number of threads may use an object through const pointers. */
#ifndef GAIT_BASE_H
#define GAIT_BASE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* The version of these headers. gait_version gives that of the library. */
#define GAIT_VERSION "0.2.0"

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

/* An index that refers to nothing. */
#define GAIT_NONE (-1)

/* Lets gait choose an option's index or amount, where the option's comment allows it. */
#define GAIT_AUTO (-1)

/* The result of a call that can fail. The numbers never change. */
typedef enum gait_status {
    GAIT_OK = 0,                /* The call succeeded. */
    GAIT_ERROR_MEMORY = 1,      /* The allocator returned NULL. */
    GAIT_ERROR_ARGUMENT = 2,    /* An argument or option is out of range. */
    GAIT_ERROR_NOT_FOUND = 3,   /* Nothing has that name. */
    GAIT_ERROR_DATA = 4,        /* Keys, nodes or a file are malformed or inconsistent. */
    GAIT_ERROR_UNSUPPORTED = 5, /* The input is valid, but this build cannot handle it. */
    GAIT_ERROR_LIMIT = 6,       /* The input exceeds a documented limit. */
    GAIT_ERROR_IO = 7           /* A file could not be read or written. */
} gait_status;

/* Describes why a call failed. */
typedef struct gait_error {
    /* The code that the call returned. */
    gait_status status;
    /* UTF-8 text that names the location and the cause. It may quote names from the input, so
     * escape it as you would those. */
    char message[1020];
} gait_error;

/* The host's memory functions. Each object keeps a copy of this struct. */
typedef struct gait_allocator {
    /* Returns `size` bytes, aligned as malloc's are, or NULL. */
    void *(*allocate)(void *context, size_t size);
    /* Frees a block from `allocate`. It is never given NULL. */
    void (*release)(void *context, void *block);
    /* Passed to both functions. */
    void *context;
} gait_allocator;

/* Returns the GAIT_VERSION that the library was built with. */
GAIT_API const char *gait_version(void);

#ifdef __cplusplus
}
#endif

#endif

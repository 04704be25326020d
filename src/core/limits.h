/* The largest input that gait takes. Each is far above real use, and keeps a small file that claims
 * a huge one from costing minutes or gigabytes. */
#ifndef GT_CORE_LIMITS_H
#define GT_CORE_LIMITS_H

enum {
    GT_MAX_NODES = 65535,       /* in a scene; a joint's index fits 16 bits */
    GT_MAX_DEPTH = 2048,        /* of its hierarchy */
    GT_MAX_KEYS = 1 << 24,      /* in a track or a motion */
    GT_MAX_SECONDS = 24 * 3600, /* a key's distance from time 0 */
    GT_MAX_SAMPLES = 1 << 22    /* a clip's duration times the rate that it is sampled at */
};

#endif

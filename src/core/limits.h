/* Limits on input size. Each is far above real use, and stops a small file that declares huge
 * counts from costing minutes or gigabytes. */
#ifndef GT_CORE_LIMITS_H
#define GT_CORE_LIMITS_H

enum {
    GT_MAX_NODES = 65535,       /* Nodes in a scene, so that a joint index fits 16 bits. */
    GT_MAX_CURVES = 16384,      /* Morph weights and named curves of a skeleton. */
    GT_MAX_DEPTH = 2048,        /* Levels of a scene's hierarchy. */
    GT_MAX_KEYS = 1 << 24,      /* Keys in a track or a motion. */
    GT_MAX_SECONDS = 24 * 3600, /* The largest magnitude of a key's time. */
    GT_MAX_SAMPLES = 1 << 22    /* A clip's duration times its sample rate. */
};

#endif

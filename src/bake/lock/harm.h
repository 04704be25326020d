/* Compares a locked clip with the unlocked one, and finds where each leg is worse. */
#ifndef GT_BAKE_LOCK_HARM_H
#define GT_BAKE_LOCK_HARM_H

#include "bake/lock/watcher.h"

typedef struct gt_harms {
    bool found;
    bool is_futile; /* it gains too little to be kept, and easing it would gain less */
    uint8_t *keys;  /* for each leg, a gt_harm for each of the clip's keys */
} gt_harms;

/* Looks for joints that jolt, for what sinks into the ground or floats, and for added slide. */
gait_status gt_harm_find(const gt_watcher *watcher, const gt_animation *locked, gt_arena *scratch,
                         gt_harms *harm, gait_error *error);

#endif

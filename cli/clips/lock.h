/* Locking the feet of a clip, as --lock-feet and --leg ask. */
#ifndef CLI_CLIPS_LOCK_H
#define CLI_CLIPS_LOCK_H

#include "clips/document.h"

extern const option_group lock_options;

/* Replaces the clip's animation, if the flags ask for that, and prints its slide before and after.
 * Its analysis still holds. */
bool clip_lock_feet(gait_scene *scene, const clip *of, const settings *flags);

#endif

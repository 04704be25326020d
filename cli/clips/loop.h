/* What --loop and --loop=find do. */
#ifndef CLI_CLIPS_LOOP_H
#define CLI_CLIPS_LOOP_H

#include "clips/document.h"

/* If the analysed clip's settings ask for it, replaces its animation with a closed cycle, and
 * analyses that. A clip that is no cycle is left as it is, with a notice. */
bool clip_make_loop(gait_scene *scene, clip *of);

#endif

/* Exporters leave takes that hold nothing, and give the others names that say nothing. */
#ifndef CLI_CLIPS_TAKES_H
#define CLI_CLIPS_TAKES_H

#include <gait/scene.h>

/* Drops the takes that are empty, with a notice, and names those called "mixamo.com", "Take 001"
 * and the like after their file. With `keeps_morphs`, a take that moves no node is taken to move
 * something else, and stays. Reports a failure. */
bool tidy_takes(gait_scene *scene, const char *path, bool keeps_morphs);

#endif

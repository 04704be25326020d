/* Loading one file as the flags and the config say. */
#ifndef CLI_CLIPS_LOAD_H
#define CLI_CLIPS_LOAD_H

#include "command.h"

#include <gait/scene.h>

/* Reports a failure. */
bool load_scene(const request *asked, const char *path, gait_scene **scene);

/* Whether --up has gone into turning the file as it was loaded, so that its up is now +Y. */
bool is_turned_on_loading(const char *path);

#endif

/* Loading one file as the flags and the config say. */
#ifndef CLI_CLIPS_LOAD_H
#define CLI_CLIPS_LOAD_H

#include "command.h"

#include <gait/scene.h>

/* Reports a failure. The takes of an FBX file are tidied (takes.h); those of a glTF only when it is
 * `merging` with others, since it otherwise keeps every name and index. */
bool load_scene(const request *asked, const char *path, bool merging, gait_scene **scene);

/* Reports that a pack will not do where keys are needed, and returns false. */
bool fail_for_pack(const char *path);

/* Whether --up has gone into turning the file as it was loaded, so that its up is now +Y. */
bool is_turned_on_loading(const char *path);

#endif

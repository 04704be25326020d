/* Loading one file as the flags and the config say. */
#ifndef CLI_CLIPS_LOAD_H
#define CLI_CLIPS_LOAD_H

#include "command.h"

#include <gait/scene.h>

/* A file is used alone, or merged with others as their character or for its clips. */
typedef enum file_role { FILE_ALONE, FILE_CHARACTER, FILE_CLIPS } file_role;

/* Reports a failure. The takes of an FBX file are tidied (takes.h); those of a glTF only when it is
 * merged with others, since it otherwise keeps every name and index. */
bool load_scene(const request *asked, const char *path, file_role role, gait_scene **scene);

/* Reports that a pack will not do where keys are needed, and returns false. */
bool fail_for_pack(const char *path);

/* Whether --up has gone into turning the file as it was loaded, so that its up is now +Y. */
bool is_turned_on_loading(const char *path);

#endif

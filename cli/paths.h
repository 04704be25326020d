/* The names of files. */
#ifndef CLI_PATHS_H
#define CLI_PATHS_H

#include <stdbool.h>

/* "walk.glb" of "clips/walk.glb". */
const char *path_name(const char *path);

/* ".glb" of "clips/walk.glb", or "". */
const char *path_extension(const char *path);

const char *path_without_extension(const char *path);

/* Whether the extension, in any case, is one of a list such as ".glb .gltf". */
bool path_is(const char *path, const char *extensions);

const char *path_join(const char *folder, const char *name);

/* Whether both exist and are one file, by whatever names. Either may be NULL. */
bool same_file(const char *a, const char *b);

/* Whether a path of -o means a folder: it is one, ends in a slash, or gets many outputs. */
bool names_folder(const char *path, bool many);

#endif

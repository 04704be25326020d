/* Where the outputs of a run go. */
#ifndef CLI_FILES_DESTINATIONS_H
#define CLI_FILES_DESTINATIONS_H

#include "files/inputs.h"

/* Whether a path of -o means a folder: it is one, ends in a slash, or gets many outputs. */
bool names_folder(const char *path, bool many);

/* For each input a name in an output folder, without extension: its own, under the folders that it
 * was found in. No two are alike, even where case is ignored. */
const char **distinct_names(const input_list *inputs);

/* Whether a path is neither an input nor the config; reports it if it is. */
bool spares_inputs(const request *asked, const input_list *inputs, const char *path);

/* Refuses as bad usage an output whose extension is none of a list such as ".glb .gltf". */
void require_extension(const char *flag, const char *path, const char *extensions);

#endif

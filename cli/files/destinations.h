/* Where the outputs of a run go. */
#ifndef CLI_FILES_DESTINATIONS_H
#define CLI_FILES_DESTINATIONS_H

#include "files/inputs.h"

/* What a scene can be saved as. */
#define WRITTEN_FILES ".glb .gltf .bvh .vrm .vrma"

/* Whether a path of -o means a folder: it is one, ends in a slash, or gets many outputs. */
bool names_folder(const char *path, bool many);

/* The extension of an input's output in a folder: a VRM model or animation keeps its own, and all
 * else becomes ".glb". */
const char *output_extension(const input *from);

/* For each of the first `count` inputs a name in the output folder, without extension: its own,
 * under the folders that it was found in. No two outputs are alike, even where case is ignored, and
 * none is the name of another input that lies there. `folder` is NULL if -o names a file. With
 * `has_sidecars`, the names differ even where the extensions do. */
const char **distinct_names(const input_list *inputs, int count, const char *folder,
                            bool has_sidecars);

/* Whether a path in a sidecar folder is free or holds an earlier sidecar; reports it if not. */
bool spares_other_json(const char *path);

/* Whether a path is neither an input nor the config; reports it if it is. */
bool spares_inputs(const request *asked, const input_list *inputs, const char *path);

/* Refuses as bad usage an output whose extension is none of a list such as ".glb .gltf". */
void require_extension(const char *flag, const char *path, const char *extensions);

#endif

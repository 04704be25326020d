/* What a glTF's URIs lead to. The network is never used. */
#ifndef GT_IO_GLTF_URI_H
#define GT_IO_GLTF_URI_H

#include "io/gltf/document.h"

bool gt_uri_is_data(const char *uri);

/* Whether it leads from the folder of its glTF: it has no scheme, host or leading slash. */
bool gt_uri_is_relative(const char *uri);

/* The bytes in a data URI. */
gait_status gt_uri_decode(gt_arena *arena, const char *uri, gt_bytes *bytes, gait_error *error);

/* The resolved path of the file that a URI names. Fails unless that lies in or below the document's
 * folder or its asset root; `path` is then still set if the file exists. */
gait_status gt_uri_locate(gt_arena *arena, const gt_document *document, const char *uri,
                          const char **path, gait_error *error);

/* What follows the last slash or backslash, escaped or not. */
const char *gt_uri_file_name(const char *uri);

/* A relative path as a URI; NULL without memory. */
char *gt_uri_from_path(gt_arena *arena, const char *path);

#endif

/* The URIs by which a glTF refers to buffers and images. The network is never used. */
#ifndef GT_IO_GLTF_URI_H
#define GT_IO_GLTF_URI_H

#include "io/formats.h"

bool gt_uri_is_data(const char *uri);

/* Whether a URI is relative to the glTF's folder: it has no scheme, host or leading slash. */
bool gt_uri_is_relative(const char *uri);

/* Decodes the bytes of a data URI into the arena. */
gait_status gt_uri_decode(gt_arena *arena, const char *uri, gt_bytes *bytes, gait_error *error);

/* Locates or reads the file that a URI names, as gt_side_files describes. A missing file gives
 * GAIT_ERROR_IO. Errors quote the URI. */
gait_status gt_uri_fetch(gt_arena *arena, const gt_side_files *files, const char *uri,
                         gt_fetch_mode mode, gt_file *file, gait_error *error);

/* The part of a URI after its last slash or backslash, whether or not that is percent-encoded. */
const char *gt_uri_file_name(const char *uri);

/* Percent-encodes a relative path. Returns NULL if memory runs out. */
char *gt_uri_from_path(gt_arena *arena, const char *path);

#endif

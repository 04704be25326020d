/* Exporters write the folders of an artist's machine into a file, as part of its textures' paths.
 * A copy that is meant for sharing has those folders overwritten. */
#ifndef GT_IO_HIDDEN_FOLDERS_H
#define GT_IO_HIDDEN_FOLDERS_H

#include "io/files.h"

/* Overwrites, in an FBX or glTF file that is followed by a zero, the folder of each absolute path,
 * and of each path that starts with ".." unless those are needed to find side files. File names and
 * the file's size stay as they are. Fails only if memory runs out. */
gait_status gt_hide_folders(gt_file file, bool keeps_parent_paths, const gait_allocator *allocator);

#endif

/* Chooses between the two encodings of an FBX file. */
#include "io/fbx/fbx.h"
#include "io/fbx/records/records.h"

gait_status gt_fbx_parse(gt_fbx_file *file) {
    file->is_binary =
        strncmp((const char *)file->bytes, GT_FBX_BINARY_START, strlen(GT_FBX_BINARY_START)) == 0;
    return file->is_binary ? gt_fbx_parse_binary(file) : gt_fbx_parse_ascii(file);
}

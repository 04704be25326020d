/* The markers and distance curves of a compiled clip. */
#include "pose/clip.h"

#include <gait/curve.h>

#include <string.h>

gait_status gait_clip_find_marker(const gait_clip *clip, const char *name, gait_basis basis,
                                  double *time, gait_error *error) {
    if (!clip || !name || !time)
        return GT_FAIL(error, GAIT_ERROR_ARGUMENT, "no clip, no name, or no place for the time");
    for (int i = 0; i < clip->marker_count; i++) {
        if (strcmp(clip->names + clip->markers[i].name, name) != 0) continue;
        *time = clip->markers[i].time;
        return GAIT_OK;
    }
    gait_status status =
        gait_motion_find_marker(&clip->path, name, basis, clip->skeleton->height, time, error);
    if (status != GAIT_OK) gt_error_within(error, "clip \"%s\"", clip->names);
    return status;
}

gait_status gait_curve_of_clip(const gait_clip *clip, const char *marker, gait_basis basis,
                               const gait_allocator *allocator, gait_curve **curve,
                               gait_error *error) {
    if (curve) *curve = NULL;
    if (!clip) return GT_FAIL(error, GAIT_ERROR_ARGUMENT, "no clip");
    double time = clip->from;
    if (marker) GT_TRY(gait_clip_find_marker(clip, marker, basis, &time, error));
    return gait_curve_of_motion(&clip->path, time, basis, allocator, curve, error);
}

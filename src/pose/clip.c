#include "pose/clip.h"

const gait_skeleton *gait_clip_skeleton(const gait_clip *clip) {
    return clip ? clip->skeleton : NULL;
}

const char *gait_clip_name(const gait_clip *clip) {
    return clip ? clip->names : NULL;
}

double gait_clip_from(const gait_clip *clip) {
    return clip ? clip->from : 0;
}

double gait_clip_to(const gait_clip *clip) {
    return clip ? clip->to : 0;
}

bool gait_clip_loops(const gait_clip *clip) {
    return clip && clip->loops;
}

bool gait_clip_additive(const gait_clip *clip) {
    return clip && clip->additive;
}

const gait_motion *gait_clip_motion(const gait_clip *clip) {
    return clip ? gt_clip_motion(clip) : NULL;
}

const gait_motion *gait_clip_path(const gait_clip *clip) {
    return clip ? &clip->path : NULL;
}

int gait_clip_root(const gait_clip *clip) {
    return clip ? clip->root : GAIT_NONE;
}

double gait_clip_max_error(const gait_clip *clip) {
    return clip ? clip->error : 0;
}

size_t gait_clip_size(const gait_clip *clip) {
    if (!clip) return 0;
    const gt_clip_keys *keys = &clip->keys;
    return (size_t)keys->value_count * sizeof *keys->values +
           (size_t)clip->skeleton->group_count * sizeof *keys->rotations +
           (size_t)keys->vector_count * sizeof *keys->vectors +
           (size_t)keys->loose_count * sizeof *keys->loose +
           (size_t)keys->loose_key_count * sizeof *keys->loose_keys;
}

int gait_clip_marker_count(const gait_clip *clip) {
    return clip ? clip->marker_count : 0;
}

const char *gait_clip_marker(const gait_clip *clip, int marker, double *time) {
    bool exists = marker >= 0 && marker < gait_clip_marker_count(clip);
    if (time) *time = exists ? clip->markers[marker].time : 0;
    return exists ? clip->names + clip->markers[marker].name : NULL;
}

int gait_clip_footfall_count(const gait_clip *clip) {
    return clip ? clip->footfalls.count : 0;
}

int gait_clip_footfall(const gait_clip *clip, int footfall, double *plant, double *lift) {
    bool exists = footfall >= 0 && footfall < gait_clip_footfall_count(clip);
    const gt_footfall *fall = exists ? &clip->footfalls.falls[footfall] : NULL;
    if (plant) *plant = fall ? fall->plant : 0;
    if (lift) *lift = fall ? fall->lift : 0;
    return fall ? clip->footfalls.contacts[fall->contact].node : GAIT_NONE;
}

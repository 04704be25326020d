/* A clip as a section. */
#include "pack/pack.h"
#include "pose/checks.h"

enum {
    HEAD,
    NAMES,
    MARKERS,
    CONTACTS,
    FOOTFALLS,
    MOTION_TIMES,
    MOTION_KEYS,
    PATH_TIMES,
    PATH_KEYS,
    ROTATIONS,
    VECTORS,
    VALUES,
    LOOSE,
    LOOSE_KEYS,
    ARRAYS
};

enum { LOOPS = 1, ADDITIVE = 2 };

typedef struct head {
    double from, second, last_but_one, to, error;
    int root, flags, frame_count, frame_stride;
} head;

static void describe(const gait_clip *clip, const head *first, gt_array *arrays) {
    const gt_clip_keys *keys = &clip->keys;
    arrays[HEAD] = GT_ARRAY(first, 1);
    arrays[NAMES] = GT_ARRAY(clip->names, clip->names_size);
    arrays[MARKERS] = GT_ARRAY(clip->markers, clip->marker_count);
    arrays[CONTACTS] = GT_ARRAY(clip->footfalls.contacts, clip->footfalls.contact_count);
    arrays[FOOTFALLS] = GT_ARRAY(clip->footfalls.falls, clip->footfalls.count);
    arrays[MOTION_TIMES] = GT_ARRAY(clip->motion.times, clip->motion.count);
    arrays[MOTION_KEYS] = GT_ARRAY(clip->motion.keys, clip->motion.count);
    arrays[PATH_TIMES] = GT_ARRAY(clip->path.times, clip->path.count);
    arrays[PATH_KEYS] = GT_ARRAY(clip->path.keys, clip->path.count);
    arrays[ROTATIONS] = GT_ARRAY(keys->rotations, clip->skeleton->group_count);
    arrays[VECTORS] = GT_ARRAY(keys->vectors, keys->vector_count);
    arrays[VALUES] = GT_ARRAY(keys->values, keys->value_count);
    arrays[LOOSE] = GT_ARRAY(keys->loose, keys->loose_count);
    arrays[LOOSE_KEYS] = GT_ARRAY(keys->loose_keys, keys->loose_key_count);
}

gait_status gt_pack_add_clip(gait_pack *pack, const gait_clip *clip, gait_error *error) {
    int flags = (clip->loops ? LOOPS : 0) | (clip->additive ? ADDITIVE : 0);
    gt_frames frames = clip->keys.frames;
    head first = {clip->from, frames.second, frames.last_but_one,
                  clip->to,   clip->error,   clip->root,
                  flags,      frames.count,  clip->keys.frame_stride};
    gt_array arrays[ARRAYS];
    describe(clip, &first, arrays);
    return gt_pack_add(pack, GT_CLIP_TAG, arrays, ARRAYS, error);
}

static gait_status read_motion(gt_array times, gt_array keys, gait_motion *motion,
                               gait_error *error) {
    if (times.count != keys.count || gt_motion_check(times.items, keys.items, keys.count, NULL))
        return GT_BAD_DATA(error, "a motion needs finite keys, each at a later time than the last");
    *motion = gt_motion_view(times.items, keys.items, keys.count);
    return GAIT_OK;
}

static gt_clip_keys keys_of(const head *first, const gt_array *arrays) {
    return (gt_clip_keys){.values = arrays[VALUES].items,
                          .rotations = arrays[ROTATIONS].items,
                          .vectors = arrays[VECTORS].items,
                          .loose = arrays[LOOSE].items,
                          .loose_keys = arrays[LOOSE_KEYS].items,
                          .frames = gt_frames_make(gt_imax(first->frame_count, 0), first->from,
                                                   first->second, first->last_but_one, first->to),
                          .frame_stride = first->frame_stride,
                          .turned_groups =
                              gt_turned_groups(arrays[ROTATIONS].items, arrays[ROTATIONS].count),
                          .value_count = arrays[VALUES].count,
                          .vector_count = arrays[VECTORS].count,
                          .loose_count = arrays[LOOSE].count,
                          .loose_key_count = arrays[LOOSE_KEYS].count};
}

static gait_clip clip_of(const gait_skeleton *skeleton, const gt_array *arrays) {
    const head *first = arrays[HEAD].items;
    return (gait_clip){.skeleton = skeleton,
                       .from = first->from,
                       .to = first->to,
                       .keys = keys_of(first, arrays),
                       .loops = (first->flags & LOOPS) != 0,
                       .additive = (first->flags & ADDITIVE) != 0,
                       .root = first->root,
                       .error = first->error,
                       .footfalls = {arrays[CONTACTS].items, arrays[FOOTFALLS].items,
                                     arrays[CONTACTS].count, arrays[FOOTFALLS].count},
                       .markers = arrays[MARKERS].items,
                       .names = arrays[NAMES].items,
                       .marker_count = arrays[MARKERS].count,
                       .names_size = arrays[NAMES].count};
}

gait_status gt_clip_read(const gait_pack *pack, gt_section *section, gait_error *error) {
    gait_clip *clip = GT_ARENA_NEW(&section->arena, gait_clip, 1);
    if (!clip) return GT_NO_MEMORY(error);
    clip->skeleton = pack->skeleton;
    gt_array arrays[ARRAYS];
    describe(clip, NULL, arrays);
    GT_TRY(gt_section_arrays(section, arrays, ARRAYS, error));
    if (arrays[HEAD].count != 1 || arrays[ROTATIONS].count != pack->skeleton->group_count)
        return GT_BAD_DATA(error, "the lengths of the clip's arrays do not suit the skeleton");
    *clip = clip_of(pack->skeleton, arrays);
    if (arrays[MOTION_KEYS].count > 0)
        GT_TRY(read_motion(arrays[MOTION_TIMES], arrays[MOTION_KEYS], &clip->motion, error));
    GT_TRY(read_motion(arrays[PATH_TIMES], arrays[PATH_KEYS], &clip->path, error));
    section->object = clip;
    GT_TRY(gt_clip_check(clip, error));
    return gt_course_make(&clip->motion, clip->from, clip->to, &section->arena, &clip->course,
                          error);
}

/* Stores a clip as a pack section, and reads it back. docs/pack.md gives the layout. */
#include "pack/pack.h"
#include "pose/checks.h"

enum {
    CLIP_ARRAY_HEAD,
    CLIP_ARRAY_NAMES,
    CLIP_ARRAY_MARKERS,
    CLIP_ARRAY_CONTACTS,
    CLIP_ARRAY_FOOTFALLS,
    CLIP_ARRAY_MOTION_TIMES,
    CLIP_ARRAY_MOTION_KEYS,
    CLIP_ARRAY_PATH_TIMES,
    CLIP_ARRAY_PATH_KEYS,
    CLIP_ARRAY_ROTATIONS,
    CLIP_ARRAY_VECTORS,
    CLIP_ARRAY_VALUES,
    CLIP_ARRAY_LOOSE,
    CLIP_ARRAY_LOOSE_KEYS,
    CLIP_ARRAY_CURVES, /* The arrays from here on are left out if there are no curves. */
    CLIP_ARRAY_CURVE_KEYS,
    CLIP_ARRAY_COUNT
};

enum { CLIP_FLAG_LOOPS = 1, CLIP_FLAG_ADDITIVE = 2 };

typedef struct clip_header {
    double from, second, last_but_one, to, error;
    int root, flags, frame_count, frame_stride;
} clip_header;

static void describe_clip_arrays(const gait_clip *clip, const clip_header *header,
                                 gt_array *arrays) {
    const gt_clip_keys *keys = &clip->keys;
    arrays[CLIP_ARRAY_HEAD] = GT_ARRAY(header, 1);
    arrays[CLIP_ARRAY_NAMES] = GT_ARRAY(clip->names, clip->names_size);
    arrays[CLIP_ARRAY_MARKERS] = GT_ARRAY(clip->markers, clip->marker_count);
    arrays[CLIP_ARRAY_CONTACTS] = GT_ARRAY(clip->footfalls.contacts, clip->footfalls.contact_count);
    arrays[CLIP_ARRAY_FOOTFALLS] = GT_ARRAY(clip->footfalls.falls, clip->footfalls.count);
    arrays[CLIP_ARRAY_MOTION_TIMES] = GT_ARRAY(clip->motion.times, clip->motion.count);
    arrays[CLIP_ARRAY_MOTION_KEYS] = GT_ARRAY(clip->motion.keys, clip->motion.count);
    arrays[CLIP_ARRAY_PATH_TIMES] = GT_ARRAY(clip->path.times, clip->path.count);
    arrays[CLIP_ARRAY_PATH_KEYS] = GT_ARRAY(clip->path.keys, clip->path.count);
    arrays[CLIP_ARRAY_ROTATIONS] = GT_ARRAY(keys->rotations, clip->skeleton->group_count);
    arrays[CLIP_ARRAY_VECTORS] = GT_ARRAY(keys->vectors, keys->vector_count);
    arrays[CLIP_ARRAY_VALUES] = GT_ARRAY(keys->values, keys->value_count);
    arrays[CLIP_ARRAY_LOOSE] = GT_ARRAY(keys->loose, keys->loose_count);
    arrays[CLIP_ARRAY_LOOSE_KEYS] = GT_ARRAY(keys->loose_keys, keys->loose_key_count);
    arrays[CLIP_ARRAY_CURVES] = GT_ARRAY(clip->curves, clip->curve_count);
    arrays[CLIP_ARRAY_CURVE_KEYS] = GT_ARRAY(clip->curve_keys, clip->curve_key_count);
}

gait_status gt_pack_add_clip(gait_pack *pack, const gait_clip *clip, gait_error *error) {
    int flags = (clip->loops ? CLIP_FLAG_LOOPS : 0) | (clip->additive ? CLIP_FLAG_ADDITIVE : 0);
    gt_frames frames = clip->keys.frames;
    clip_header header = {clip->from, frames.second, frames.last_but_one,
                          clip->to,   clip->error,   clip->root,
                          flags,      frames.count,  clip->keys.frame_stride};
    gt_array arrays[CLIP_ARRAY_COUNT];
    describe_clip_arrays(clip, &header, arrays);
    int count = clip->curve_count > 0 ? CLIP_ARRAY_COUNT : CLIP_ARRAY_CURVES;
    return gt_pack_add(pack, GT_CLIP_TAG, arrays, count, error);
}

static gait_status read_stored_motion(gt_array times, gt_array keys, gait_motion *motion,
                                      gait_error *error) {
    if (times.count != keys.count || gt_motion_check(times.items, keys.items, keys.count, NULL))
        return GT_BAD_DATA(error, "a motion needs finite keys, each at a later time than the last");
    *motion = gt_motion_view(times.items, keys.items, keys.count);
    return GAIT_OK;
}

static gt_clip_keys stored_clip_keys(const clip_header *header, const gt_array *arrays) {
    gt_clip_keys keys = {.values = arrays[CLIP_ARRAY_VALUES].items,
                         .rotations = arrays[CLIP_ARRAY_ROTATIONS].items,
                         .vectors = arrays[CLIP_ARRAY_VECTORS].items,
                         .loose = arrays[CLIP_ARRAY_LOOSE].items,
                         .loose_keys = arrays[CLIP_ARRAY_LOOSE_KEYS].items,
                         .frames = gt_frames_make(gt_imax(header->frame_count, 0), header->from,
                                                  header->second, header->last_but_one, header->to),
                         .frame_stride = header->frame_stride,
                         .value_count = arrays[CLIP_ARRAY_VALUES].count,
                         .vector_count = arrays[CLIP_ARRAY_VECTORS].count,
                         .loose_count = arrays[CLIP_ARRAY_LOOSE].count,
                         .loose_key_count = arrays[CLIP_ARRAY_LOOSE_KEYS].count};
    keys.extent = gt_keys_extent(&keys, arrays[CLIP_ARRAY_ROTATIONS].count);
    return keys;
}

static gait_clip stored_clip(const gait_skeleton *skeleton, const gt_array *arrays) {
    const clip_header *header = arrays[CLIP_ARRAY_HEAD].items;
    return (gait_clip){
        .skeleton = skeleton,
        .from = header->from,
        .to = header->to,
        .keys = stored_clip_keys(header, arrays),
        .loops = (header->flags & CLIP_FLAG_LOOPS) != 0,
        .additive = (header->flags & CLIP_FLAG_ADDITIVE) != 0,
        .root = header->root,
        .error = header->error,
        .footfalls = {arrays[CLIP_ARRAY_CONTACTS].items, arrays[CLIP_ARRAY_FOOTFALLS].items,
                      arrays[CLIP_ARRAY_CONTACTS].count, arrays[CLIP_ARRAY_FOOTFALLS].count},
        .markers = arrays[CLIP_ARRAY_MARKERS].items,
        .names = arrays[CLIP_ARRAY_NAMES].items,
        .marker_count = arrays[CLIP_ARRAY_MARKERS].count,
        .names_size = arrays[CLIP_ARRAY_NAMES].count,
        .curves = arrays[CLIP_ARRAY_CURVES].items,
        .curve_keys = arrays[CLIP_ARRAY_CURVE_KEYS].items,
        .curve_count = arrays[CLIP_ARRAY_CURVES].count,
        .curve_key_count = arrays[CLIP_ARRAY_CURVE_KEYS].count};
}

gait_status gt_clip_read(const gait_pack *pack, gt_section *section, gait_error *error) {
    gait_clip *clip = GT_ARENA_NEW(&section->arena, gait_clip, 1);
    if (!clip) return GT_NO_MEMORY(error);
    clip->skeleton = pack->skeleton;
    gt_array arrays[CLIP_ARRAY_COUNT];
    describe_clip_arrays(clip, NULL, arrays);
    int count = gt_section_array_count(section, CLIP_ARRAY_CURVES, CLIP_ARRAY_COUNT);
    GT_TRY(gt_section_arrays(section, arrays, count, error));
    if (arrays[CLIP_ARRAY_HEAD].count != 1 ||
        arrays[CLIP_ARRAY_ROTATIONS].count != pack->skeleton->group_count)
        return GT_BAD_DATA(error, "the lengths of the clip's arrays do not suit the skeleton");
    *clip = stored_clip(pack->skeleton, arrays);
    if (arrays[CLIP_ARRAY_MOTION_KEYS].count > 0)
        GT_TRY(read_stored_motion(arrays[CLIP_ARRAY_MOTION_TIMES], arrays[CLIP_ARRAY_MOTION_KEYS],
                                  &clip->motion, error));
    GT_TRY(read_stored_motion(arrays[CLIP_ARRAY_PATH_TIMES], arrays[CLIP_ARRAY_PATH_KEYS],
                              &clip->path, error));
    section->object = clip;
    GT_TRY(gt_clip_check(clip, error));
    return gt_course_make(&clip->motion, clip->from, clip->to, &section->arena, &clip->course,
                          error);
}

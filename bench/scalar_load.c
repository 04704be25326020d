/* The baseline's skeleton and clips, from a scene's keys. */
#include "scalar.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* Keys that differ by less than this are constant: exporters leave noise in the last digits. */
static const double NOISE = 1e-5;

/* In character heights: the tolerance of compiling, and for a file room for the baseline, which
 * reads cubic keys as linear ones and never slerps. */
static const double SAME_HERO = 0.0005;
static const double SAME_POSE = 0.05;

static int append_branch(scalar_rig *rig, int parent, int count) {
    for (int joint = 0; joint < rig->joint_count; joint++) {
        if (rig->parents[joint] != parent) continue;
        rig->order[count] = joint;
        count = append_branch(rig, joint, count + 1);
    }
    return count;
}

scalar_rig scalar_rig_make(const gait_skeleton *skeleton) {
    size_t count = (size_t)gait_skeleton_joint_count(skeleton);
    scalar_rig rig = {bench_alloc(count, sizeof(int)), bench_alloc(count, sizeof(int)),
                      bench_alloc(count, sizeof *rig.pose), bench_alloc(count, sizeof *rig.layer),
                      (int)count};
    for (int joint = 0; joint < rig.joint_count; joint++)
        rig.parents[joint] = gait_skeleton_joint_parent(skeleton, joint);
    append_branch(&rig, GAIT_NONE, 0);
    return rig;
}

void scalar_rig_free(scalar_rig *rig) {
    free(rig->order);
    free(rig->parents);
    free(rig->pose);
    free(rig->layer);
}

static int width_of(gait_property property) {
    return property == GAIT_PROPERTY_ROTATION ? 4 : 3;
}

static float *part_of(gait_transform *transform, gait_property property) {
    if (property == GAIT_PROPERTY_ROTATION) return &transform->rotation.x;
    return property == GAIT_PROPERTY_SCALE ? &transform->scale.x : &transform->translation.x;
}

static const float *value_of(const gait_track *track, ptrdiff_t key) {
    return track->values + (track->interpolation == GAIT_INTERPOLATION_CUBIC ? 3 * key + 1 : key) *
                               width_of(track->property);
}

static bool varies(const gait_track *track) {
    const float *first = value_of(track, 0);
    for (int key = 1; key < track->count; key++)
        for (int i = 0; i < width_of(track->property); i++)
            if (fabsf(value_of(track, key)[i] - first[i]) > NOISE * (1 + fabsf(first[i])))
                return true;
    return false;
}

static void add_track(scalar_clip *clip, const gait_track *source) {
    size_t count = (size_t)source->count;
    size_t width = (size_t)width_of(source->property);
    memcpy(part_of(&clip->still[source->node], source->property), value_of(source, 0),
           width * sizeof(float));
    if (!varies(source)) return;
    float *times = bench_alloc(count, (1 + width) * sizeof(float));
    float *values = times + count;
    memcpy(times, source->times, count * sizeof *times);
    for (int key = 0; key < source->count; key++)
        memcpy(values + key * width, value_of(source, key), width * sizeof *values);
    clip->tracks[clip->track_count++] = (scalar_track){
        times, values, source->count, source->node, source->property, source->interpolation};
}

static void subtract_first_pose(scalar_clip *clip) {
    for (scalar_track *track = clip->tracks; track < clip->tracks + clip->track_count; track++) {
        const float *first = part_of(&clip->still[track->joint], track->property);
        gait_quat *rotations = (gait_quat *)track->values;
        gait_quat q = clip->still[track->joint].rotation;
        for (int key = 0; track->property == GAIT_PROPERTY_ROTATION && key < track->count; key++)
            rotations[key] = scalar_multiply((gait_quat){-q.x, -q.y, -q.z, q.w}, rotations[key]);
        for (int i = 0; track->property != GAIT_PROPERTY_ROTATION && i < 3 * track->count; i++)
            track->values[i] -= first[i % 3];
    }
    for (int joint = 0; joint < clip->joint_count; joint++)
        clip->still[joint] = (gait_transform){.rotation.w = 1};
}

scalar_clip scalar_clip_make(const bench_cast *cast, int clip, bool additive) {
    size_t joints = (size_t)cast->joint_count;
    scalar_clip made = {.still = bench_alloc(joints, sizeof *made.still),
                        .tracks = bench_alloc(3 * joints, sizeof *made.tracks),
                        .from = gait_clip_from(cast->clips[clip]),
                        .to = gait_clip_to(cast->clips[clip]),
                        .joint_count = cast->joint_count};
    made.motion_count = gait_motion_keys(gait_clip_motion(cast->clips[clip]), &made.motion_times,
                                         &made.motion_keys);
    gait_track track;
    gait_track_init(&track, sizeof track);
    for (int joint = 0; joint < cast->joint_count; joint++) {
        made.still[joint] = *gait_scene_node_rest(cast->scene, joint);
        for (int property = GAIT_PROPERTY_TRANSLATION; property <= GAIT_PROPERTY_SCALE; property++)
            if (gait_scene_track(cast->scene, cast->in_place[clip], joint, property, &track))
                add_track(&made, &track);
    }
    if (additive) subtract_first_pose(&made);
    return made;
}

void scalar_clip_free(scalar_clip *clip) {
    for (int i = 0; i < clip->track_count; i++)
        free(clip->tracks[i].times);
    free(clip->tracks);
    free(clip->still);
}

void scalar_require_near(const bench_cast *cast, double gap, double heights, const char *what) {
    static bool warned;
    double fraction = gap / gait_skeleton_height(cast->skeleton);
    if (fraction <= heights || (warned && !cast->is_hero)) return;
    warned = true;
    (void)fprintf(stderr, "gait-bench: %s differs from the scalar baseline's by %.2g heights\n",
                  what, fraction);
    bench_require(!cast->is_hero, "on the demo character the two must agree");
}

void scalar_require_same(const bench_cast *cast, const gait_matrix *ours,
                         const gait_matrix *theirs) {
    for (int joint = 0; joint < cast->joint_count; joint++)
        for (int i = 12; i < 15; i++)
            scalar_require_near(cast, fabsf(ours[joint].m[i] - theirs[joint].m[i]),
                                cast->is_hero ? SAME_HERO : SAME_POSE, "a pose");
}

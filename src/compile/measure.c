/* The error of a clip's keys. They are sampled as a game would, at every source key and frame and
 * between them, and compared with the source in the character's space. */
#include "compile/keying.h"
#include "pose/sample.h"

/* A frame this near a source key, in frames, is probed as that key. */
static const double SAME_PLACE = 1.0 / 256;

typedef struct joint {
    gt_affine source, played;
    bool moves;
} joint;

typedef struct gauge {
    gt_keying *keying;
    gait_clip *trial;
    gait_pose pose;
    joint *joints; /* by rank */
    bool started;  /* joints that never move have been measured */
} gauge;

static gt_affine compose(const gt_value *values) {
    gt_trs parts = {gt_value_vec(values[GAIT_PROPERTY_TRANSLATION]),
                    gt_value_quat(values[GAIT_PROPERTY_ROTATION]),
                    gt_value_vec(values[GAIT_PROPERTY_SCALE])};
    return gt_affine_compose(&parts);
}

static void place(const gauge *g, int rank, double time) {
    gait_transform sampled = gt_group_get(&g->pose.groups[rank / GT_LANES], rank % GT_LANES);
    gt_value source[GT_PROPERTIES], played[GT_PROPERTIES];
    joint *own = &g->joints[rank];
    for (int property = 0; property < GT_PROPERTIES; property++) {
        gt_channel *channel = gt_channel_at(g->keying, rank, property);
        source[property] = gt_channel_local(channel, gt_channel_value(channel, time));
        played[property] = gt_transform_value(&sampled, property);
        if (g->trial->additive) played[property] = gt_channel_local(channel, played[property]);
        if (g->started && !channel->track) continue;
        double distance = gt_channel_distance(channel, source[property], played[property]);
        channel->miss = gt_max(channel->miss, distance * channel->lever);
        own->moves |= channel->track != NULL;
    }
    own->source = compose(source), own->played = compose(played);
    int parent = gt_parent_rank(g->trial->skeleton, rank);
    if (parent == GAIT_NONE) return;
    own->source = gt_affine_mul(&g->joints[parent].source, &own->source);
    own->played = gt_affine_mul(&g->joints[parent].played, &own->played);
    own->moves |= g->joints[parent].moves;
}

/* The squared error of the worse of two points, on either side of a joint along one axis. */
static double along(gt_vec off, gt_vec source, gt_vec played, double flesh) {
    gt_vec axis = gt_vec_scale(gt_vec_sub(played, source), flesh);
    return gt_vec_dot(off, off) + gt_vec_dot(axis, axis) + 2 * fabs(gt_vec_dot(off, axis));
}

static void probe(gauge *g, double time) {
    gt_sample_clip(gt_kernels_of(&g->pose), g->trial, time, 0, g->pose.animated_groups,
                   g->pose.groups);
    double worst = 0;
    for (int rank = 0; rank < g->trial->skeleton->joint_count; rank++) {
        if (g->started && !g->joints[rank].moves) continue;
        place(g, rank, time);
        const gt_affine *a = &g->joints[rank].source, *b = &g->joints[rank].played;
        gt_vec off = gt_vec_sub(b->origin, a->origin);
        double flesh = g->keying->flesh[rank];
        worst = gt_max(along(off, a->x, b->x, flesh), worst);
        worst = gt_max(along(off, a->y, b->y, flesh), worst);
        worst = gt_max(along(off, a->z, b->z, flesh), worst);
    }
    g->trial->error = gt_max(g->trial->error, sqrt(worst));
    g->started = true;
}

static void probe_span(gauge *g, double from, double to) {
    static const double probes[] = GT_PROBES;
    for (int i = 0; i < GT_COUNT(probes); i++)
        probe(g, gt_lerp(from, to, probes[i]));
    probe(g, to);
}

/* From one kink to the next, stopping at each frame. */
static void probe_between(gauge *g, double from, double to) {
    const gt_frames *frames = &g->trial->keys.frames;
    int last = (int)ceil(gt_frames_place(frames, g->trial->from, to) - SAME_PLACE);
    for (int frame = (int)(gt_frames_place(frames, g->trial->from, from) + SAME_PLACE) + 1;
         frame < last; frame++) {
        double time = gt_frame_time(g->trial, frames, frame);
        probe_span(g, from, time);
        from = time;
    }
    probe_span(g, from, to);
}

gait_status gt_keying_measure(gt_keying *keying, gait_clip *trial, double enough, gt_arena *arena,
                              gait_error *error) {
    const gait_skeleton *skeleton = trial->skeleton;
    gauge g = {keying, trial,
               gt_pose_view(skeleton, GT_ARENA_NEW(arena, gt_group, skeleton->group_count)),
               GT_ARENA_NEW(arena, joint, skeleton->joint_count), false};
    if (!g.pose.groups || !g.joints) return GT_NO_MEMORY(error);
    for (int i = 0; i < keying->channel_count; i++)
        keying->channels[i].miss = 0;
    trial->error = 0;
    probe(&g, trial->from);
    for (int i = 1; i < keying->kink_count && trial->error <= enough; i++)
        probe_between(&g, keying->kinks[i - 1], keying->kinks[i]);
    return GAIT_OK;
}

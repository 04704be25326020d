/* Each planted foot and each stretch of travel casts a vote for a direction. See facing.h. */
#include "rig/facing.h"

#include "rig/legs.h"

/* Joints within this many character heights above a planted one are in the same foot. */
static const double SAME_FOOT_HEIGHT = 0.12;
/* One that is farther from it than this is a knee, which a kicked-up heel may be level with. */
static const double SAME_FOOT_REACH = 0.16;
/* A foot must be this long, in character heights, to point in any direction. */
static const double FOOT_LENGTH = 0.02;
/* A joint that is this many character heights above its sole is a knee. */
static const double PEG_LEG_DEPTH = 0.2;

/* Rigs are built along an axis. A direction farther than this from each of them shows none. */
static const double FRONT_TOLERANCE = 30 * GT_DEGREE;

/* A foot that is tilted by more than this between two poses does not stand in both. */
static const double MAX_FOOT_TILT = 45 * GT_DEGREE;

/* Two feet stride if one is this many character heights higher, or this far from the other. */
static const double STRIDING_LIFT = 0.05;
static const double STRIDING_FEET = 0.35;

/* Travel slower than this, in character heights per second, has no direction. */
static const double CREEPING_SPEED = 0.1;

/* The speeds of a set's forward cycles add up to more than this multiple of its backward ones. */
static const double FORWARD_SPEED_RATIO = 1.6;

/* A forward walk keeps one direction for this fraction of a clip, within ALONG_TOES of where its
 * toes point. One that is more than ASKEW_YAW from the front was captured facing another way. */
static const double STEADY_FRACTION = 0.6;
static const double ALONG_TOES = 15 * GT_DEGREE;
static const double ASKEW_YAW = 10 * GT_DEGREE;

/* The number of samples of each kind in one clip. */
enum { FOOTFALL_SAMPLES = 16, TRAVEL_SAMPLES = 16 };

/* A sum of directions along the ground. */
typedef struct direction_votes {
    gt_vec sum;
    double length; /* The sum of their lengths. */
} direction_votes;

static void add_vote(direction_votes *all, gt_vec direction) {
    all->sum = gt_vec_add(all->sum, gt_vec_horizontal(direction));
    all->length += gt_vec_length(gt_vec_horizontal(direction));
}

/* Returns the gt_front that the votes point along, or GAIT_NONE if they mostly cancel or lie
 * between the axes. */
static int winning_front(const direction_votes *all) {
    double length = gt_vec_length(all->sum);
    for (int front = 0; front < GT_FRONTS && length > all->length / 3; front++)
        if (gt_front_from_model(front, all->sum).z > length * gt_sin_cos(FRONT_TOLERANCE).cos)
            return front;
    return GAIT_NONE;
}

static gt_vec joint_position_in(const gait_matrix *matrices, int joint) {
    return (gt_vec){matrices[joint].m[12], matrices[joint].m[13], matrices[joint].m[14]};
}

/* Whether a joint carries the body, as a root bone that lies on the ground does. */
static bool carries_body(const gait_clip *clip, int joint) {
    return clip->skeleton->joints[joint].parent == GAIT_NONE ||
           gt_joint_under(clip->skeleton, clip->root, joint);
}

/* The vector along the ground from the ankle to the farthest joint of a planted foot. */
static gt_vec toe_direction(const gait_clip *clip, const gait_matrix *matrices, int planted) {
    const gait_skeleton *skeleton = clip->skeleton;
    gt_vec foot = joint_position_in(matrices, planted);
    double top = foot.y + SAME_FOOT_HEIGHT * skeleton->height;
    int ankle = planted;
    for (int up = skeleton->joints[ankle].parent; up != GAIT_NONE && !carries_body(clip, up);
         up = skeleton->joints[up].parent) {
        gt_vec above = joint_position_in(matrices, up);
        if (above.y >= top || gt_vec_distance(above, foot) > SAME_FOOT_REACH * skeleton->height)
            break;
        ankle = up;
    }
    gt_vec longest = {0, 0, 0};
    for (int joint = 0; joint < skeleton->joint_count; joint++) {
        gt_vec position = joint_position_in(matrices, joint);
        gt_vec reach = gt_vec_horizontal(gt_vec_sub(position, joint_position_in(matrices, ankle)));
        if (position.y < top && gt_vec_length(reach) > gt_vec_length(longest) &&
            gt_joint_under(skeleton, joint, ankle))
            longest = reach;
    }
    return longest;
}

/* Takes a direction that is fixed to a joint from one pose of that joint to another. */
static gt_vec carry_direction(const gait_matrix *from, const gait_matrix *to, gt_vec direction) {
    gt_vec result = {0, 0, 0};
    for (int column = 0; column < 12; column += 4) {
        const float *a = from->m + column;
        const float *b = to->m + column;
        double along = gt_vec_dot(direction, gt_vec_unit((gt_vec){a[0], a[1], a[2]}));
        result = gt_vec_add(result, gt_vec_scale(gt_vec_unit((gt_vec){b[0], b[1], b[2]}), along));
    }
    return result;
}

/* Whether the rest pose stands on a foot. In some BVH files it is a heap of bones, whose feet
 * are not under it. */
static bool rest_stands_on(const gait_skeleton *skeleton, const gait_matrix *rest, int foot) {
    double low = joint_position_in(rest, foot).y;
    double high = low;
    for (int joint = 0; joint < skeleton->joint_count; joint++)
        high = gt_max(high, joint_position_in(rest, joint).y);
    return high - low > skeleton->height / 2;
}

/* Whether the rest pose has two feet in mid-stride: one above the other, or far from it. */
static bool rest_strides(const gait_clip *clip, const gait_matrix *rest) {
    const gt_footfalls *feet = &clip->footfalls;
    if (feet->contact_count != 2) return false;
    gt_vec gap = gt_vec_sub(joint_position_in(rest, feet->contacts[0].node),
                            joint_position_in(rest, feet->contacts[1].node));
    return fabs(gap.y) > STRIDING_LIFT * clip->skeleton->height ||
           gt_vec_length(gap) > STRIDING_FEET * clip->skeleton->height;
}

/* What some clips show of their facing. */
typedef struct facing_evidence {
    direction_votes rest_toes, toes, travel;
    double cycle_speeds[GT_FRONTS]; /* The sum of the speeds of cycles along each axis. */
} facing_evidence;

/* A foot that points nowhere weakens the vote of the others. */
static void vote_with_toe(direction_votes *toes, gt_vec toe, double height) {
    if (gt_vec_length(toe) >= FOOT_LENGTH * height)
        add_vote(toes, toe);
    else
        toes->length += FOOT_LENGTH * height;
}

/* How far a point in a joint's space is below that joint. */
static double depth_under_joint(const gait_matrix *joint, gt_vec point) {
    return -gt_vec_dot((gt_vec){joint->m[1], joint->m[5], joint->m[9]}, point);
}

/* The toes are found in the rest pose if possible, because in a clip a bent knee may be as low
 * as an ankle. */
static void look_at_toes(gt_facing_probe *probe, const gait_clip *clip, facing_evidence *seen) {
    const gt_footfalls *feet = &clip->footfalls;
    const gait_matrix *rest = probe->rest;
    gait_matrix *posed = probe->posed;
    for (int i = 0; i < feet->count; i += feet->count / FOOTFALL_SAMPLES + 1) {
        const gt_footfall *fall = &feet->falls[i];
        int foot = feet->contacts[fall->contact].node;
        gait_pose_sample(&probe->pose, clip, (fall->plant + fall->lift) / 2, NULL);
        gait_pose_matrices(&probe->pose, NULL, posed, sizeof *posed, NULL);
        /* A rest pose may also be a crouch or a jump, in which the foot does not lie flat. */
        bool stands = rest_stands_on(clip->skeleton, rest, foot) && !rest_strides(clip, rest) &&
                      carry_direction(&rest[foot], &posed[foot], (gt_vec){0, 1, 0}).y >
                          gt_sin_cos(MAX_FOOT_TILT).cos;
        gt_vec toe = toe_direction(clip, stands ? rest : posed, foot);
        /* A leg that stands on the tip of its shin has no toes, however it is bent. */
        gt_vec sole = gt_vec_from(feet->contacts[fall->contact].point);
        if (depth_under_joint(&posed[foot], sole) > PEG_LEG_DEPTH * clip->skeleton->height)
            toe = (gt_vec){0, 0, 0};
        if (stands) {
            vote_with_toe(&seen->rest_toes, toe, clip->skeleton->height);
            toe = carry_direction(&rest[foot], &posed[foot], toe);
        }
        vote_with_toe(&seen->toes, toe, clip->skeleton->height);
    }
}

static void look_at_travel(const gait_clip *clip, facing_evidence *seen) {
    double seconds = (clip->to - clip->from) / TRAVEL_SAMPLES;
    for (int i = 0; i < TRAVEL_SAMPLES; i++) {
        double time = clip->from + i * seconds;
        gait_delta step = gait_motion_delta(gt_clip_motion(clip), time, time + seconds);
        /* The chord of a curve is off its starting direction by half its yaw. */
        gt_vec direction =
            gt_vec_rotate_yaw(gt_vec_horizontal(gt_delta_offset(step)), gt_sin_cos(-step.yaw / 2));
        if (!(gt_vec_length(direction) > CREEPING_SPEED * clip->skeleton->height * seconds))
            continue;
        add_vote(&seen->travel, gt_vec_unit(direction));
        for (int front = 0; clip->loops && front < GT_FRONTS; front++)
            seen->cycle_speeds[front] +=
                gt_max(gt_front_from_model(front, direction).z, 0) / seconds;
    }
}

/* In a set that walks every way, the directions cancel. But a body has more and faster gaits
 * forwards. Returns the gt_front whose cycles most outrun the opposite ones, or GAIT_NONE. */
static int fastest_front(const facing_evidence *all) {
    int fastest = GAIT_NONE;
    double widest = 0;
    for (int front = 0; front < GT_FRONTS; front++) {
        double ahead = all->cycle_speeds[front];
        double behind = all->cycle_speeds[(front + GT_FRONTS / 2) % GT_FRONTS];
        if (ahead <= FORWARD_SPEED_RATIO * behind || ahead - behind <= widest) continue;
        fastest = front;
        widest = ahead - behind;
    }
    return fastest;
}

static void gather_facing_evidence(gt_facing_probe *probe, const gait_clip *clip,
                                   facing_evidence *seen) {
    look_at_toes(probe, clip, seen);
    look_at_travel(clip, seen);
}

/* Compiled clips face as the rest pose does, unless they were turned to face +Z. Travel from one
 * of a rig's sides to the other is a strafe, and shows no front. */
static int choose_front(const facing_evidence *all, gt_vec side_normal) {
    int at_rest = winning_front(&all->rest_toes);
    int travel = winning_front(&all->travel);
    /* This is the usual case, whatever odd feet may show. */
    if (travel == GT_FRONT_PLUS_Z || (travel == GAIT_NONE && fastest_front(all) == GT_FRONT_PLUS_Z))
        return GT_FRONT_PLUS_Z;
    if (at_rest != GAIT_NONE) {
        bool kept = gt_front_from_model(at_rest, all->toes.sum).z > all->toes.sum.z;
        return kept ? at_rest : GT_FRONT_PLUS_Z;
    }
    int toes = all->rest_toes.length == 0 ? winning_front(&all->toes) : GAIT_NONE;
    if (travel == GAIT_NONE && toes == GAIT_NONE) travel = fastest_front(all);
    if (travel == GAIT_NONE) return toes == GAIT_NONE ? GT_FRONT_PLUS_Z : toes;
    bool strafes = toes != travel && fabs(gt_front_from_model(travel, side_normal).z) >
                                         gt_sin_cos(FRONT_TOLERANCE).cos;
    return strafes || toes == GT_FRONT_PLUS_Z ? GT_FRONT_PLUS_Z : travel;
}

gait_status gt_facing_probe_init(gt_facing_probe *probe, const gait_skeleton *skeleton,
                                 gt_arena *arena, gait_error *error) {
    void *groups = gt_arena_copy(arena, skeleton->rest, 1, gt_pose_size(skeleton));
    gait_matrix *matrices = GT_ARENA_NEW(arena, gait_matrix, 2 * (size_t)skeleton->joint_count);
    if (!groups || !matrices) return GT_NO_MEMORY(error);
    *probe = (gt_facing_probe){gt_pose_view(skeleton, groups), matrices,
                               matrices + skeleton->joint_count};
    gait_pose_matrices(&probe->pose, NULL, probe->rest, sizeof *matrices, NULL);
    return GAIT_OK;
}

int gt_facing_of_clips(gt_facing_probe *probe, const gait_clip *const *clips, int count,
                       gt_vec side_normal) {
    facing_evidence all = {0};
    for (int i = 0; i < count; i++)
        gather_facing_evidence(probe, clips[i], &all);
    return choose_front(&all, side_normal);
}

double gt_facing_of_capture(gt_facing_probe *probe, const gait_clip *clip, int front) {
    facing_evidence own = {0};
    gather_facing_evidence(probe, clip, &own);
    gt_vec direction = gt_vec_unit(own.travel.sum);
    if (gt_vec_length(own.travel.sum) < STEADY_FRACTION * TRAVEL_SAMPLES ||
        gt_vec_dot(direction, own.toes.sum) <= STEADY_FRACTION * own.toes.length ||
        gt_vec_dot(direction, gt_vec_unit(own.toes.sum)) < gt_sin_cos(ALONG_TOES).cos)
        return 0;
    direction = gt_front_from_model(front, direction);
    double yaw = gt_atan2(direction.x, direction.z);
    return fabs(yaw) > ASKEW_YAW ? yaw : 0;
}

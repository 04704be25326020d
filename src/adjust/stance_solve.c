/* Gets every foot to where it should go: by the pelvis as far as need be, then by the legs. */
#include "adjust/stance.h"

/* A leg is never made straighter than this share of its length, where the knee has no direction. */
static const float STRAIGHTEST = 0.9995F;
/* The pelvis sinks by at most this many times what a leg lacks: it cannot help one that is level.
 */
static const float LEVERAGE = 2;

/* The last of a leg's length is given ever more slowly, or the knee would snap straight. */
static inline float soft_reach(const gt_stance *stance, const gt_limb *limb, float wanted) {
    float start = gt_fmax(limb->span, (1 - (float)stance->legs->options.softness) * limb->length);
    if (wanted <= start) return start;
    float room = gt_fmax(STRAIGHTEST * limb->length - start, 0), beyond = wanted - start;
    return start + room * beyond / (room + beyond);
}

/* Returns the drop that the limb asks for. */
static inline float aim_limb(gt_stance *stance, int index) {
    gt_limb *limb = &stance->limbs[index];
    gt_quad end = limb->places[stance->legs->legs[index].bone_count];
    gt_quad shift = gt_quad_sub(limb->shift, GT_QUAD(0, stance->rise, 0, 0));
    gt_quad leg =
        gt_quad_add(gt_quad_sub(end, limb->places[0]), gt_axes_vector(&stance->pelvis.in, shift));
    float wanted = gt_quad_length(leg), reach = soft_reach(stance, limb, wanted);
    limb->way = leg, limb->reach = reach;
    if (wanted <= reach) return 0;
    /* The least drop at which |leg + drop * up| is the reach. */
    gt_quad up = stance->pelvis.in.y;
    float unit = gt_quad_dot(up, up), below = -gt_quad_dot(leg, up), lacking = wanted - reach;
    float square = below * below - unit * lacking * (wanted + reach);
    return gt_fmin((below - sqrtf(gt_fmax(square, 0))) / unit, LEVERAGE * lacking / sqrtf(unit));
}

float gt_stance_aim(gt_stance *stance, float rise) {
    const gait_legs *legs = stance->legs;
    bool moves = legs->pelvis != GAIT_NONE;
    float drop = 0, most = moves ? (float)legs->options.max_drop : 0;
    stance->rise = moves ? rise : 0;
    for (int i = 0; i < legs->count; i++) {
        if (!(stance->read >> i & 1)) continue;
        float asked = gt_fmin(aim_limb(stance, i), most);
        if (legs->legs[i].bone_count > 1) drop = gt_fmax(drop, stance->limbs[i].grip * asked);
    }
    return drop;
}

/* A bone alone cannot change its length, so it keeps the place on the ground and gives up height.
 */
static gt_quad way_of_one_bone(const gt_stance *stance, const gt_limb *limb) {
    gt_quad up = gt_quad_scale(stance->pelvis.in.y, 1 / gt_quad_length(stance->pelvis.in.y));
    float height = gt_quad_dot(limb->way, up);
    float square =
        limb->length * limb->length - gt_quad_dot(limb->way, limb->way) + height * height;
    return gt_quad_along(limb->way, up, copysignf(sqrtf(gt_fmax(square, 0)), height) - height);
}

static void bend_limb(gt_stance *stance, int index, float drop) {
    const gt_leg *leg = &stance->legs->legs[index];
    gt_limb *limb = &stance->limbs[index];
    limb->way = gt_quad_along(limb->way, stance->pelvis.in.y, drop);
    if (leg->bone_count == 1) limb->way = way_of_one_bone(stance, limb);
    if (leg->bone_count) gt_limb_bend(leg, limb, stance->pose);
}

static void place_foot(gt_stance *stance, int index, float drop) {
    const gt_leg *leg = &stance->legs->legs[index];
    gt_limb *limb = &stance->limbs[index];
    gt_quad end = gt_quad_add(limb->points[0], limb->shift);
    if (leg->bone_count) {
        gt_limb_point(leg, limb, gt_mount_turn(&stance->pelvis, limb->turn), stance->pose);
        if (leg->kind != GT_LEG_DETACHED) return;
        end = gt_axes_point(&stance->pelvis.out, gt_quad_add(limb->places[0], limb->way));
        end = gt_quad_add(end, GT_QUAD(0, stance->rise - drop, 0, 0));
    }
    gt_quad now = gt_joint_axes(stance->pose, leg->foot).origin;
    gt_joint_move(stance->pose, leg->foot, gt_quad_sub(end, now), limb->turn);
}

static void raise_pelvis(gt_stance *stance, float rise) {
    gt_frame local = gt_frame_get(stance->pose, stance->legs->pelvis);
    gt_quad up = gt_turn_apply(local.turn, gt_quad_mul(local.scale, stance->pelvis.in.y));
    gt_joint_shift(stance->pose, stance->legs->pelvis, gt_quad_scale(up, rise));
}

static bool is_moved(const gt_limb *limb) {
    return gt_quad_dot(limb->shift, limb->shift) + gt_quad_dot(limb->turn, limb->turn) > 0;
}

/* One leg's steps each wait for the last, so legs take turns: the processor overlaps them. */
void gt_stance_solve(gt_stance *stance, float drop) {
    int moved[GAIT_MAX_LEGS], count = 0;
    bool all = stance->rise != drop;
    for (int i = 0; i < stance->legs->count; i++) {
        if (all && !(stance->read >> i & 1)) {
            gt_stance_read(stance, i);
            aim_limb(stance, i);
        }
        if (all || (stance->read >> i & 1 && is_moved(&stance->limbs[i]))) moved[count++] = i;
    }
    if (all) raise_pelvis(stance, stance->rise - drop);
    for (int i = 0; i < count; i++)
        bend_limb(stance, moved[i], drop);
    for (int i = 0; i < count; i++)
        place_foot(stance, moved[i], drop);
}

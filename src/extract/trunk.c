#include "extract/trunk.h"

#include "extract/heading.h"
#include "extract/shape.h"

/* A root bone that moves was keyed on purpose, and hips above it may well end twisted. Only a turn
 * this large is theirs. */
static const double OWN_TURN = 60 * GT_DEGREE;

/* A level this far from the hips along the ground, in character heights, is no root of theirs: it
 * swings them round from afar. */
static const double AFAR = 0.25;

static bool is_keyed(const gt_posed_node *node) {
    return node->tracks[GAIT_PROPERTY_TRANSLATION] || node->tracks[GAIT_PROPERTY_ROTATION];
}

static void list_levels(const gt_poser *poser, int lowest, gt_trunk *trunk) {
    int upwards[GT_MAX_LEVELS] = {lowest}, count = 1;
    trunk->is_keyed = is_keyed(&poser->nodes[lowest]) || poser->nodes[lowest].moves;
    for (int node = poser->scene->nodes[lowest].parent; node != GAIT_NONE && count < GT_MAX_LEVELS;
         node = poser->scene->nodes[node].parent) {
        const gt_posed_node *posed = &poser->nodes[node];
        trunk->is_keyed |= is_keyed(posed);
        if (posed->varies[GAIT_PROPERTY_TRANSLATION] || posed->varies[GAIT_PROPERTY_ROTATION])
            upwards[count++] = node;
    }
    for (trunk->count = 0; trunk->count < count; trunk->count++)
        trunk->levels[trunk->count].node = upwards[count - 1 - trunk->count];
}

/* Leaves the node's own scale out, which may be zero. */
static gt_quat world_rotation(const gt_poser *poser, int node) {
    gt_affine own = gt_affine_rigid(poser->nodes[node].local.rotation, (gt_vec){0, 0, 0});
    gt_affine world = gt_affine_mul(gt_poser_parent_world(poser, node), &own);
    return gt_affine_rotation(&world);
}

static gait_status trace_levels(gt_poser *poser, gt_arena *arena, gt_trunk *trunk,
                                gait_error *error) {
    const gt_grid *grid = &trunk->grid;
    size_t frames = (size_t)grid->count;
    gt_quat *rotations = GT_ARENA_NEW(arena, gt_quat, frames * (size_t)trunk->count);
    gait_delta *keys = GT_ARENA_NEW(arena, gait_delta, frames * (size_t)trunk->count);
    if (!rotations || !keys) return GT_NO_MEMORY(error);
    gt_poser_select(poser, &trunk->levels[trunk->count - 1].node, 1);
    for (size_t frame = 0; frame < frames; frame++) {
        gt_poser_seek(poser, grid->times[frame]);
        for (int i = 0; i < trunk->count; i++) {
            int node = trunk->levels[i].node;
            keys[i * frames + frame] = gt_delta_make(gt_poser_position(poser, node), 0);
            rotations[i * frames + frame] = world_rotation(poser, node);
        }
    }
    for (int i = 0; i < trunk->count; i++) {
        trunk->levels[i].trace = (gt_keys){grid->times, keys + i * frames, grid->count};
        gt_heading_follow(rotations + i * frames, &trunk->levels[i].trace);
        if (gt_motion_check(grid->times, keys + i * frames, grid->count, NULL) != GAIT_OK)
            return GT_FAIL(error, GAIT_ERROR_DATA, "the scales above \"%s\" overflow",
                           poser->scene->nodes[trunk->levels[i].node].name);
    }
    return GAIT_OK;
}

/* Whether a level goes anywhere as seen from `above`, the nearest level that carries, or NULL. */
static bool carries(const gt_subject *subject, const gt_keys *trace, const gt_keys *above) {
    if (!above) {
        gt_root_path course = gt_root_path_of(subject, trace);
        return course.travels || course.turns;
    }
    int last = trace->count - 1;
    gait_delta before = gait_delta_between(above->keys[0], trace->keys[0]);
    gait_delta after = gait_delta_between(above->keys[last], trace->keys[last]);
    gt_vec offset = gt_vec_sub(gt_delta_offset(after), gt_delta_offset(before));
    if (!gt_is_on(subject->options.vertical)) offset = gt_vec_flat(offset);
    if (gt_is_travel(subject, gt_vec_length(offset))) return true;
    return subject->options.rotation != GAIT_TURNING_OFF &&
           fabs(gt_wrap_angle(after.yaw)) >= gt_max(OWN_TURN, subject->options.min_turn);
}

static void choose_root(const gt_subject *subject, gt_trunk *trunk) {
    const gt_keys *above = NULL, *hips = &trunk->levels[trunk->count - 1].trace;
    trunk->root = trunk->count - 1;
    for (int i = 0; i < trunk->count; i++) {
        gt_trunk_level *level = &trunk->levels[i];
        level->carries = carries(subject, &level->trace, above);
        if (!level->carries) continue;
        above = &level->trace;
        gt_vec apart = gt_vec_sub(gt_delta_offset(above->keys[0]), gt_delta_offset(hips->keys[0]));
        bool near = gt_vec_length(gt_vec_flat(apart)) < AFAR * subject->height;
        trunk->root = near && subject->options.root_node == GAIT_AUTO ? i : trunk->count - 1;
    }
}

static void choose_riser(const gt_subject *subject, gt_trunk *trunk) {
    trunk->riser = trunk->count - 1;
    for (int i = 0; i < trunk->count - 1; i++) {
        gt_trunk_level *level = &trunk->levels[i];
        double rise = level->trace.keys[level->trace.count - 1].y - level->trace.keys[0].y;
        if (fabs(rise) < GT_LEAST_RISE * subject->height) continue;
        trunk->riser = i;
        /* A root bone that only rises, as on a ladder, is still the root. */
        bool hips_carry = trunk->levels[trunk->count - 1].carries;
        if (!hips_carry && subject->options.root_node == GAIT_AUTO && !level->carries &&
            trunk->root == trunk->count - 1)
            trunk->root = i;
    }
}

gait_status gt_trunk_read(const gt_subject *subject, gt_poser *poser, const gait_motion *also,
                          gt_arena *arena, gt_trunk *trunk, gait_error *error) {
    int named = subject->options.root_node, lowest = named == GAIT_AUTO ? subject->hips : named;
    list_levels(poser, lowest, trunk);
    GT_TRY(gt_grid_make(subject, poser, lowest, also, arena, &trunk->grid, error));
    GT_TRY(trace_levels(poser, arena, trunk, error));
    choose_root(subject, trunk);
    choose_riser(subject, trunk);
    return GAIT_OK;
}

#include "extract/carry.h"

#include "extract/rekey.h"

enum { STILL = -1 }; /* a group: those from 0 are the levels, and the one after them the body */

typedef struct mover {
    const gait_analysis *analysis;
    const gt_carry *carry;
    gt_poser poser;
    int *groups; /* by node: which correction moves it */
    int node;    /* the one being keyed */
} mover;

static const gait_motion *present(const gait_motion *motion) {
    return motion && motion->count > 0 ? motion : NULL;
}

static gait_delta correction(const mover *m, int group, double time) {
    const gt_carry *carry = m->carry;
    if (group == STILL) return GT_DELTA_ZERO;
    if (group < m->analysis->level_count) {
        gait_delta level = gait_motion_at(&m->analysis->levels[group].motion, time);
        return carry->add_levels ? level : gt_delta_inverse(level);
    }
    gait_delta added = gait_delta_then(carry->before, gait_motion_at(present(carry->add), time));
    return gait_delta_then(added, gt_delta_inverse(gait_motion_at(present(carry->remove), time)));
}

static int parent_group(const mover *m, int node) {
    int parent = m->poser.scene->nodes[node].parent;
    return parent == GAIT_NONE ? STILL : m->groups[parent];
}

/* The node's own correction, less its parent's, brought into the parent's space. The rotation is
 * built from the unwrapped yaw, so that the keys keep their signs and can be restored exactly. */
static gt_trs corrected(void *context, double time) {
    mover *m = context;
    gt_poser_seek(&m->poser, time);
    gt_trs local = m->poser.nodes[m->node].local;
    const gt_affine *parent = gt_poser_parent_world(&m->poser, m->node);
    gt_affine undo;
    if (!gt_affine_invert(parent, &undo)) return local;
    gait_delta step = gait_delta_between(correction(m, parent_group(m, m->node), time),
                                         correction(m, m->groups[m->node], time));
    gt_vec place = gt_poser_position(&m->poser, m->node);
    gt_vec moved = gt_vec_sub(gt_delta_apply(step, place), place);
    local.translation = gt_vec_add(local.translation, gt_affine_vector(&undo, moved));
    gt_vec up = gt_vec_unit(undo.y);
    double yaw = gt_affine_determinant(parent) < 0 ? -step.yaw : step.yaw;
    if (yaw != 0) local.rotation = gt_quat_mul(gt_quat_about(up, yaw), local.rotation);
    return local;
}

static void assign_groups(mover *m) {
    const gait_scene *scene = m->poser.scene;
    const gait_analysis *analysis = m->analysis;
    int body = analysis->level_count;
    for (int node = 0; node < scene->node_count; node++)
        m->groups[node] = STILL;
    for (int i = 0; (m->carry->add_levels || m->carry->remove_levels) && i < body; i++)
        m->groups[analysis->levels[i].node] = i;
    for (int i = 0; i < analysis->carrier_count; i++)
        m->groups[analysis->carriers[i]] = body;
    for (int i = 0; i < scene->node_count; i++) {
        int node = scene->order[i];
        if (m->groups[node] == STILL || parent_group(m, node) == body)
            m->groups[node] = parent_group(m, node);
    }
}

static gait_status move_nodes(mover *m, gt_rekeying *rekeying, gait_error *error) {
    for (m->node = 0; m->node < m->poser.scene->node_count; m->node++) {
        if (m->groups[m->node] == parent_group(m, m->node)) continue;
        gt_poser_select(&m->poser, &m->node, 1);
        gt_poser_seek(&m->poser, rekeying->from);
        double scale = gt_affine_size(gt_poser_parent_world(&m->poser, m->node));
        double height = m->analysis->height / (scale > 0 ? scale : 1);
        GT_TRY(gt_rekey_node(rekeying, m->node, corrected, m, height, error));
    }
    return gt_rekey_commit(rekeying, error);
}

static gait_status apply(mover *m, const gait_scene *scene, gt_rekeying *rekeying, gt_arena *arena,
                         gait_error *error) {
    GT_TRY(
        gt_poser_init(&m->poser, arena, scene, rekeying->animation, &m->analysis->ground, error));
    m->groups = GT_ARENA_NEW(arena, int, scene->node_count);
    if (!m->groups) return GT_NO_MEMORY(error);
    assign_groups(m);
    return move_nodes(m, rekeying, error);
}

gait_status gt_carry_apply(const gait_scene *scene, const gait_analysis *analysis,
                           const gt_carry *carry, const gait_allocator *allocator,
                           gt_animation *animation, gait_error *error) {
    gait_delta before = carry->before;
    if (!present(carry->add) && !present(carry->remove) && before.x == 0 && before.y == 0 &&
        before.z == 0 && before.yaw == 0)
        return GAIT_OK;
    gt_arena arena = gt_arena_make(allocator);
    mover m = {.analysis = analysis, .carry = carry};
    const gait_motion *kinks = analysis->motion.count > 0 ? &analysis->motion : &analysis->path;
    gt_rekeying rekeying = {.scene = scene,
                            .allocator = allocator,
                            .animation = animation,
                            .from = analysis->summary.from,
                            .to = analysis->summary.to,
                            .kinks = kinks->times,
                            .kink_count = kinks->count,
                            .restore = carry->restore,
                            .record = carry->record};
    gait_status status = apply(&m, scene, &rekeying, &arena, error);
    gt_rekey_free(&rekeying);
    gt_arena_free(&arena);
    return status;
}

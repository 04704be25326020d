/* A rig as retargeting sees it: its anatomy, and a pose in which it stands.
 *
 * A rest pose is not trusted. It may be a frame of a jump, or a heap of bones. The stance is the
 * first of these that shows a symmetric body: the rest pose, the skin's bind pose, or the mean pose
 * of the clips. */
#ifndef GT_RETARGET_STANCE_H
#define GT_RETARGET_STANCE_H

#include "feet/body.h"
#include "retarget/world.h"
#include "rig/anatomy.h"

/* What the stance and the clips show of one limb. */
typedef struct gt_limb_shape {
    gt_vec end;   /* From its last bone's joint to its end, in that joint's rotated frame. */
    gt_vec hinge; /* The mean axis that the clips bend it about, in its hinge joint's frame. */
    /* The rest are for legs. `ball` leads from the ankle to the toes, in the foot's frame. */
    gt_vec ball;
    double ankle_height, ball_height; /* Above the floor, when the foot is flat. */
} gt_limb_shape;

typedef struct gt_rig {
    const gait_scene *file; /* The scene as it was given. Keys belong to its hierarchy. */
    const gait_scene
        *scene; /* The same, or a copy with no clips in which loose limbs are rehung. */
    gt_body body;
    gt_figure figure; /* The body's joints, and the ends of bones that no skin lists. */
    gt_vec *tips;     /* By node: the far end of the mesh that a last joint moves, in its space. */
    gt_vec *bulks;    /* By node: the middle of the mesh that a joint moves, in its space. */
    gt_anatomy anatomy;
    gt_limb_shape shapes[GT_MAX_ANATOMY_LEGS + 2]; /* The legs, and then the arms. */
    int hips;                /* The highest joint in the hierarchy that moves with the pelvis. */
    int carrier;             /* The hips as first guessed, before the stance is known. */
    bool *is_carried;        /* By node: it is the carrier, or a joint under it. */
    gt_trs base;             /* The parent of the scene's top nodes. */
    gt_trs *locals, *worlds; /* The stance, by node. */
    double facing;           /* A yaw from +Z. */
    bool is_designed;        /* The stance is symmetric, as a pose made for rigging is. */
    bool is_grounded;        /* The stance has its feet on the floor that the clips use. */
} gt_rig;

enum { GT_SURVEYED_CLIPS = 8 }; /* More clips would show no more of how a rig stands. */

/* Describes the main character of a scene, with the help of its first `clip_count` animations. */
gait_status gt_rig_describe(const gait_scene *scene, int clip_count, gt_arena *arena, gt_rig *rig,
                            gait_error *error);

/* Recomputes `worlds` from `base` and `locals`. */
void gt_rig_update(gt_rig *rig);

/* Makes the rest pose the stance. */
void gt_rig_rest(gt_rig *rig);

static inline bool gt_rig_has(const gt_rig *rig, int node) {
    return rig->figure.nodes[node].is_joint;
}

/* Whether a node has another parent here than in the file. */
static inline bool gt_rig_is_rehung(const gt_rig *rig, int node) {
    return rig->scene->nodes[node].parent != rig->file->nodes[node].parent;
}

static inline gt_vec gt_rig_position(const gt_rig *rig, int node) {
    return rig->worlds[node].translation;
}

static inline const gt_limb_shape *gt_rig_shape(const gt_rig *rig, const gt_body_limb *limb) {
    return &rig->shapes[limb - rig->anatomy.legs];
}

/* A limb's hand or foot, or its last bone if it has neither. */
static inline int gt_limb_last_joint(const gt_body_limb *limb) {
    return limb->end != GAIT_NONE ? limb->end : limb->joints[limb->bone_count - 1];
}

/* The joint that carries a limb's knee or elbow. It is the last piece of the upper bone, if that is
 * cut in pieces, and so has all of the bone's twist. */
static inline int gt_limb_hinge_joint(const gt_rig *rig, const gt_body_limb *limb) {
    return limb->bone_count > 1 ? rig->scene->nodes[limb->joints[1]].parent : limb->joints[0];
}

/* The index of the joint that bends most when a limb is lengthened or shortened. */
static inline int gt_leg_knee(const gt_body_limb *leg) {
    return (leg->bone_count + 1) / 2;
}

/* In a rig with no hand joint, an arm's `end` is one of several fingers that start at the wrist. */
bool gt_has_hand_joint(const gt_rig *rig, const gt_body_limb *arm);

/* Whether a foot can bend at the ball. Its `toe` may only mark where it ends. */
static inline bool gt_has_toe_joint(const gt_rig *rig, const gt_body_limb *leg) {
    if (leg->toe == GAIT_NONE || !rig->body.is_joint[leg->toe]) return false;
    const gt_figure_node *nodes = rig->figure.nodes;
    return nodes[leg->toe].moves_mesh || !nodes[leg->end].moves_mesh || leg->toe_tip != GAIT_NONE;
}

/* The hand or bone of the palm that a finger hangs from, or GAIT_NONE if that is the forearm. */
int gt_finger_base(const gt_rig *rig, const gt_body_limb *arm, int finger);

/* In a pose, where a limb's last bone ends. A detached foot may be elsewhere. */
gt_vec gt_rig_bone_end(const gt_rig *rig, const gt_trs *worlds, const gt_body_limb *limb);

/* In a pose, the position of a limb's joint, or of its hand or foot if `index` is its bone count.
 */
gt_vec gt_rig_limb_point(const gt_rig *rig, const gt_trs *worlds, const gt_body_limb *limb,
                         int index);

/* In a pose, the vector along a limb from one of its points to another. */
gt_vec gt_rig_limb_span(const gt_rig *rig, const gt_trs *worlds, const gt_body_limb *limb, int from,
                        int to);

/* The summed length of a limb's bones. */
double gt_rig_limb_length(const gt_rig *rig, const gt_body_limb *limb);

/* The axis that a leg which stands folded bends about, in the frame of the bone above its knee. */
gt_vec gt_rig_standing_hinge(const gt_rig *rig, const gt_body_limb *leg);

/* In a pose, the point between the first joints of a pair of limbs. */
static inline gt_vec gt_pair_middle(const gt_trs *worlds, const gt_body_limb *pair) {
    return gt_vec_lerp(worlds[pair[0].joints[0]].translation, worlds[pair[1].joints[0]].translation,
                       0.5);
}

/* In a pose, the point that the body travels with: between the hind hips, or else the hips. */
static inline gt_vec gt_rig_anchor(const gt_rig *rig, const gt_trs *worlds) {
    return rig->anatomy.leg_count > 0 ? gt_pair_middle(worlds, rig->anatomy.legs)
                                      : worlds[rig->hips].translation;
}

/* In a pose, the yaw that the hips face. The rig has legs. */
double gt_rig_heading(const gt_rig *rig, const gt_trs *worlds);

/* A stage of gt_rig_describe. If the limbs do not hang from the trunk, it replaces `scene`, and the
 * rig must be outlined again (assemble.c). */
gait_status gt_rig_assemble(gt_rig *rig, gt_arena *arena, gait_error *error);

/* The stages of gt_rig_describe that read the skin (skin.c). */

/* A vertex, in the space of the node that moves it most. */
typedef struct gt_vertex {
    gt_vec position;
    int node;
    bool is_skinned;
} gt_vertex;

typedef void gt_vertex_visitor(void *context, const gt_vertex *vertex);

void gt_visit_vertices(const gait_scene *scene, gt_vertex_visitor *visit, void *context);

/* Sets `tips`, `bulks`, and the figure's `moves_mesh`. The stance is the rest pose. */
gait_status gt_rig_survey_meshes(gt_rig *rig, gt_arena *arena, gait_error *error);

/* Sets `binds`, by node, to each skin joint's bind transform in the space of the mesh. The scale of
 * every other node's is zero. Returns false if the skin holds no usable pose. */
bool gt_rig_read_binds(const gt_rig *rig, gt_trs *binds);

/* Makes the bind pose the stance, turned by `turn` and then moved by `offset`. */
void gt_rig_bind(gt_rig *rig, const gt_trs *binds, gt_quat turn, gt_vec offset);

#endif

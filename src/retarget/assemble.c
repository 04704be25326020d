/* Puts together a body whose limbs do not hang from its trunk.
 *
 * In a control rig such as Rigify's, constraints hold the body together. Its export has the spine,
 * shoulders, arms and legs side by side under the root, or under controls. Retargeting works on a
 * copy of the hierarchy in which each of those pieces hangs from the bone that it starts at. */
#include "retarget/stance.h"

/* The search takes quadratic time, so it is left out for a rig of more joints. */
enum { MAX_ASSEMBLED_JOINTS = 2048 };

/* A limb reaches at least this fraction of the body's size. */
static const double SHORTEST_LOOSE_LIMB = 0.15;
/* Twins start at one height and reach as far, to within this fraction of the body's size. */
static const double TWIN_PIECES = 0.02;
/* Arms start at least this fraction of the body's size from where the trunk does. */
static const double ARMS_FROM_HIPS = 0.1;

typedef struct body_pieces {
    const gt_rig *rig;
    /* These are by node. A piece is a joint that moves a mesh and hangs from none that does, with
     * all that is under it. */
    int *pieces;     /* The first joint of its piece, or GAIT_NONE. */
    double *reaches; /* For such a joint: the distance to the farthest in its piece. */
    int *parents;    /* For such a joint: the one that it is to hang from. */
    int trunk;
} body_pieces;

static bool moves_mesh_itself(const gt_rig *rig, int node) {
    return rig->figure.nodes[node].moves_mesh && rig->body.is_joint[node];
}

static void find_pieces(const body_pieces *body) {
    const gt_rig *rig = body->rig;
    for (int i = 0; i < rig->scene->node_count; i++) {
        int node = rig->scene->order[i];
        int parent = rig->scene->nodes[node].parent;
        int piece = parent == GAIT_NONE ? GAIT_NONE : body->pieces[parent];
        if (piece == GAIT_NONE && moves_mesh_itself(rig, node)) piece = node;
        body->pieces[node] = piece;
        if (piece != GAIT_NONE && moves_mesh_itself(rig, node))
            body->reaches[piece] =
                gt_max(body->reaches[piece],
                       gt_vec_distance(gt_rig_position(rig, node), gt_rig_position(rig, piece)));
    }
}

static bool is_long_piece(const body_pieces *body, int node) {
    return body->pieces[node] == node &&
           body->reaches[node] > SHORTEST_LOOSE_LIMB * body->rig->body.size;
}

static bool has_twin_piece(const body_pieces *body, int piece) {
    const gt_rig *rig = body->rig;
    double tolerance = TWIN_PIECES * rig->body.size;
    for (int i = 0; i < rig->body.joint_count; i++) {
        int other = rig->body.joints[i];
        if (other != piece && body->pieces[other] == other &&
            fabs(body->reaches[other] - body->reaches[piece]) < tolerance &&
            fabs(gt_rig_position(rig, other).y - gt_rig_position(rig, piece).y) < tolerance)
            return true;
    }
    return false;
}

/* The longest piece that has no twin, or GAIT_NONE. */
static int find_trunk_piece(const body_pieces *body) {
    int trunk = GAIT_NONE;
    for (int i = 0; i < body->rig->body.joint_count; i++) {
        int piece = body->rig->body.joints[i];
        if (is_long_piece(body, piece) && !has_twin_piece(body, piece) &&
            (trunk == GAIT_NONE || body->reaches[piece] > body->reaches[trunk]))
            trunk = piece;
    }
    return trunk;
}

static double distance_to_segment(gt_vec point, gt_vec start, gt_vec end) {
    gt_vec span = gt_vec_sub(end, start);
    double square = gt_vec_dot(span, span);
    double along = square > 0 ? gt_vec_dot(gt_vec_sub(point, start), span) / square : 0;
    return gt_vec_distance(point, gt_vec_lerp(start, end, gt_clamp(along, 0, 1)));
}

/* The joint whose bone is the nearest so far to a point. */
typedef struct nearest_bone {
    gt_vec point;
    int joint;
    double distance;
} nearest_bone;

static void try_bone(const gt_rig *rig, int joint, gt_vec end, nearest_bone *nearest) {
    double distance = distance_to_segment(nearest->point, gt_rig_position(rig, joint), end);
    if (!(distance < nearest->distance)) return;
    nearest->joint = joint;
    nearest->distance = distance;
}

/* A joint's bones lead to its children, and through the middle of its mesh. */
static void try_bones_at(const body_pieces *body, int joint, nearest_bone *nearest) {
    const gt_rig *rig = body->rig;
    if (!moves_mesh_itself(rig, joint)) return;
    gt_vec position = gt_rig_position(rig, joint);
    if (body->pieces[joint] != joint)
        try_bone(rig, rig->scene->nodes[joint].parent, position, nearest);
    gt_vec across = gt_world_vector(&rig->worlds[joint], gt_vec_scale(rig->bulks[joint], 2));
    try_bone(rig, joint, gt_vec_add(position, across), nearest);
}

typedef enum piece_kind { PIECE_TRUNK, PIECE_LONG, PIECE_SHORT_ON_TRUNK } piece_kind;

static bool is_piece_of_kind(const body_pieces *body, int piece, piece_kind kind) {
    if (piece == GAIT_NONE) return false;
    if (kind == PIECE_TRUNK) return piece == body->trunk;
    if (kind == PIECE_LONG) return is_long_piece(body, piece);
    return !is_long_piece(body, piece) && body->pieces[body->parents[piece]] == body->trunk;
}

static void try_pieces(const body_pieces *body, piece_kind kind, nearest_bone *nearest) {
    for (int i = 0; i < body->rig->body.joint_count; i++) {
        int joint = body->rig->body.joints[i];
        if (is_piece_of_kind(body, body->pieces[joint], kind)) try_bones_at(body, joint, nearest);
    }
}

static nearest_bone nearest_bone_of(const body_pieces *body, piece_kind kind, int piece) {
    nearest_bone nearest = {gt_rig_position(body->rig, piece), body->trunk, INFINITY};
    try_pieces(body, kind, &nearest);
    return nearest;
}

/* Whether a piece and the trunk hang from one joint of the body, and not only from its root. */
static bool hangs_with_trunk(const body_pieces *body, int piece) {
    const gt_rig *rig = body->rig;
    int fork = piece;
    while (fork != GAIT_NONE && !gt_scene_is_in_subtree(rig->scene, body->trunk, fork))
        fork = rig->scene->nodes[fork].parent;
    return fork != GAIT_NONE && rig->body.is_joint[fork] && gt_body_is_raised(&rig->body, fork);
}

/* Legs may hang from the root in a rig that holds together by itself, but arms never do. */
static bool has_loose_arms(const body_pieces *body) {
    const gt_rig *rig = body->rig;
    for (int i = 0; i < rig->body.joint_count; i++) {
        int piece = rig->body.joints[i];
        if (!is_long_piece(body, piece) || !has_twin_piece(body, piece) ||
            hangs_with_trunk(body, piece))
            continue;
        nearest_bone nearest = nearest_bone_of(body, PIECE_TRUNK, piece);
        double along =
            gt_vec_distance(gt_rig_position(rig, nearest.joint), gt_rig_position(rig, body->trunk));
        if (nearest.distance < body->reaches[piece] && along > ARMS_FROM_HIPS * rig->body.size)
            return true;
    }
    return false;
}

/* Short pieces go on the trunk or a limb. Limbs go on the trunk, or on a short piece that is on
 * it, such as a shoulder. */
static void choose_piece_parents(const body_pieces *body) {
    const gt_body *joints = &body->rig->body;
    for (int i = 0; i < joints->joint_count; i++) {
        int piece = joints->joints[i];
        if (body->pieces[piece] == piece && !is_long_piece(body, piece))
            body->parents[piece] = nearest_bone_of(body, PIECE_LONG, piece).joint;
    }
    for (int i = 0; i < joints->joint_count; i++) {
        int piece = joints->joints[i];
        if (!is_long_piece(body, piece) || piece == body->trunk) continue;
        nearest_bone nearest = nearest_bone_of(body, PIECE_TRUNK, piece);
        try_pieces(body, PIECE_SHORT_ON_TRUNK, &nearest);
        body->parents[piece] = nearest.joint;
    }
}

static gait_status rehang_pieces(const body_pieces *body, gt_arena *arena, gait_scene *copy,
                                 gait_error *error) {
    const gt_rig *rig = body->rig;
    size_t count = (size_t)rig->scene->node_count;
    *copy = *rig->scene;
    /* The clips' keys belong to the file's hierarchy. */
    copy->animations = NULL;
    copy->animation_count = 0;
    copy->order = NULL;
    copy->nodes = gt_arena_copy(arena, rig->scene->nodes, count, sizeof *copy->nodes);
    if (!copy->nodes) return GT_NO_MEMORY(error);
    for (int node = 0; node < copy->node_count; node++) {
        if (body->pieces[node] != node || node == body->trunk) continue;
        gt_trs local = gt_local_of(&rig->worlds[body->parents[node]], &rig->worlds[node]);
        copy->nodes[node].parent = body->parents[node];
        copy->nodes[node].rest =
            (gait_transform){gt_vec_floats(local.translation), gt_quat_floats(local.rotation),
                             gt_vec_floats(local.scale)};
    }
    GT_TRY(gt_scene_sort(copy, error));
    int *order = copy->order;
    copy->order = gt_arena_copy(arena, order, count, sizeof *order);
    gt_free(&copy->allocator, order);
    return copy->order ? GAIT_OK : GT_NO_MEMORY(error);
}

gait_status gt_rig_assemble(gt_rig *rig, gt_arena *arena, gait_error *error) {
    if (!rig->body.skinned || rig->body.joint_count > MAX_ASSEMBLED_JOINTS) return GAIT_OK;
    int count = rig->scene->node_count;
    body_pieces body = {rig, GT_ARENA_NEW(arena, int, count), GT_ARENA_NEW(arena, double, count),
                        GT_ARENA_NEW(arena, int, count), GAIT_NONE};
    gait_scene *copy = GT_ARENA_NEW(arena, gait_scene, 1);
    if (!body.pieces || !body.reaches || !body.parents || !copy) return GT_NO_MEMORY(error);
    find_pieces(&body);
    body.trunk = find_trunk_piece(&body);
    if (body.trunk == GAIT_NONE || !has_loose_arms(&body)) return GAIT_OK;
    choose_piece_parents(&body);
    GT_TRY(rehang_pieces(&body, arena, copy, error));
    rig->scene = copy;
    return GAIT_OK;
}

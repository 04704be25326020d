/* Measures the extents of a character's flesh. See hull.h. */
#include "retarget/hull.h"

/* A hull keeps the vertex that is farthest along each direction to the surface of a 5x5x5 grid. */
enum { GRID_REACH = 2, HULL_DIRECTIONS = 5 * 5 * 5 - 3 * 3 * 3 };

/* The radii of capsules: in lengths of their arm, and otherwise in leg lengths. */
static const double ARM_RADIUS = 0.08;
static const double FINGER_RADIUS = 0.03;
static const double BODY_RADIUS = 0.05;

/* The length of a foot that has neither toes nor a mesh to show it, in leg lengths. Characters that
 * are rigged so simply mostly have large feet. */
static const double UNSEEN_FOOT = 0.4;

/* What one node carries. A limb's bone has a hull for the half at its joint and for the other. */
typedef struct hull_node {
    int carrier; /* The joint whose hulls take this node's vertices, or GAIT_NONE. */
    int limb;
    gt_region regions[2];
    gt_vec bone;       /* In the stance. Zero unless the node is a limb's bone. */
    gt_vec *points[2]; /* For each direction, the farthest so far. NULL until there is one. */
    bool has_skin;     /* It carries skinned vertices. */
} hull_node;

typedef struct hull_builder {
    const gt_rig *rig;
    hull_node *nodes;
    gt_vec directions[HULL_DIRECTIONS];
    gt_arena *arena;
    bool has_vertices, lacks_memory;
} hull_builder;

static void list_hull_directions(gt_vec *directions) {
    for (int x = -GRID_REACH; x <= GRID_REACH; x++)
        for (int y = -GRID_REACH; y <= GRID_REACH; y++)
            for (int z = -GRID_REACH; z <= GRID_REACH; z++)
                if (gt_imax(x * x, gt_imax(y * y, z * z)) == GRID_REACH * GRID_REACH)
                    *directions++ = (gt_vec){x, y, z};
}

static gt_region region_of_part(gait_body_part part) {
    switch (part) {
    case GAIT_BODY_HIPS:
    case GAIT_BODY_SPINE:
    case GAIT_BODY_CLAVICLE:
        return GT_REGION_TRUNK;
    case GAIT_BODY_NECK:
    case GAIT_BODY_HEAD:
        return GT_REGION_HEAD;
    case GAIT_BODY_HAND:
    case GAIT_BODY_THUMB:
    case GAIT_BODY_FINGER:
        return GT_REGION_HAND;
    case GAIT_BODY_FOOT:
        return GT_REGION_FOOT;
    case GAIT_BODY_TOE:
        return GT_REGION_TOE;
    case GAIT_BODY_TAIL:
        return GT_REGION_TAIL;
    default:
        return GT_REGION_NONE;
    }
}

/* The region of one half of a limb's bone. */
static gt_region region_of_bone(const gt_body_limb *limb, bool is_leg, int bone, int half) {
    int halves = 2 * bone + half;
    if (!is_leg)
        return halves == 0 ? GT_REGION_TRUNK : halves < 3 ? GT_REGION_ELBOW : GT_REGION_WRIST;
    if (limb->end == GAIT_NONE && bone == limb->bone_count - 1) return GT_REGION_STUMP;
    if (halves == 2 * limb->bone_count - 1) return GT_REGION_ANKLE;
    return halves <= 2 * gt_leg_knee(limb) ? GT_REGION_KNEE : GT_REGION_NONE;
}

static void label_limb_nodes(const hull_builder *builder, int index) {
    const gt_rig *rig = builder->rig;
    const gt_body_limb *limb = &rig->anatomy.legs[index];
    for (int bone = 0; bone < limb->bone_count; bone++) {
        hull_node *own = &builder->nodes[limb->joints[bone]];
        own->limb = index;
        own->bone = gt_rig_limb_span(rig, rig->worlds, limb, bone, bone + 1);
        for (int half = 0; half < 2; half++)
            own->regions[half] = region_of_bone(limb, index < rig->anatomy.leg_count, bone, half);
    }
    if (limb->end != GAIT_NONE) builder->nodes[limb->end].limb = index;
    for (int i = 0; i < limb->finger_count; i++) {
        int base = gt_finger_base(rig, limb, i);
        for (int half = 0; base != GAIT_NONE && half < 2; half++)
            builder->nodes[base].regions[half] = GT_REGION_HAND;
    }
}

/* Whether a joint that is no part of the anatomy moves flesh, and not hair or clothes. */
static bool moves_flesh(const gt_pairing *pairing, const hull_node *nodes, int node) {
    const gt_rig *rig = &pairing->character;
    const gt_scene_node *own = &rig->scene->nodes[node];
    if (own->holds || !rig->body.is_joint[node]) return true;
    int extremities = GT_REGION_HAND | GT_REGION_FOOT | GT_REGION_TOE;
    return (nodes[nodes[own->parent].carrier].regions[1] & extremities) ||
           gt_is_twist_joint(rig, node);
}

static void choose_carriers(const hull_builder *builder, const gt_pairing *pairing) {
    const gt_rig *rig = builder->rig;
    hull_node *nodes = builder->nodes;
    for (int node = 0; node < rig->scene->node_count; node++) {
        gt_region region = region_of_part(rig->anatomy.parts[node]);
        nodes[node] =
            (hull_node){.carrier = GAIT_NONE, .limb = GAIT_NONE, .regions = {region, region}};
    }
    for (int i = 0; i < gt_limb_count(rig); i++)
        label_limb_nodes(builder, i);
    for (int i = 0; i < rig->scene->node_count; i++) {
        int node = rig->scene->order[i];
        int parent = rig->scene->nodes[node].parent;
        int above = parent == GAIT_NONE ? GAIT_NONE : nodes[parent].carrier;
        gait_body_part part = rig->anatomy.parts[node];
        if (parent != GAIT_NONE && nodes[node].limb == GAIT_NONE)
            nodes[node].limb = nodes[parent].limb;
        /* A tail that nothing moves is left to the game, as hair is. */
        if (part == GAIT_BODY_TAIL && !gt_is_bound(pairing, node)) continue;
        if ((part || nodes[node].regions[0]) && gt_is_bound(pairing, node))
            nodes[node].carrier = node;
        else if (above != GAIT_NONE && (part || moves_flesh(pairing, nodes, node)))
            nodes[node].carrier = above;
    }
}

/* Adds a point of the stance to a carrier's hulls, unless that is GAIT_NONE. */
static void add_hull_point(hull_builder *builder, int carrier, gt_vec point) {
    if (carrier == GAIT_NONE) return;
    hull_node *own = &builder->nodes[carrier];
    gt_vec offset = gt_vec_sub(point, gt_rig_position(builder->rig, carrier));
    int half = 2 * gt_vec_dot(offset, own->bone) > gt_vec_dot(own->bone, own->bone);
    if (own->regions[half] == GT_REGION_NONE) return;
    bool is_first = !own->points[half];
    if (is_first) own->points[half] = GT_ARENA_NEW(builder->arena, gt_vec, HULL_DIRECTIONS);
    gt_vec *points = own->points[half];
    builder->lacks_memory |= !points;
    for (int i = 0; points && i < HULL_DIRECTIONS; i++)
        if (is_first || gt_vec_dot(gt_vec_sub(offset, points[i]), builder->directions[i]) > 0)
            points[i] = offset;
}

static void add_hull_vertex(hull_builder *builder, const gt_vertex *vertex) {
    const gt_trs *world = &builder->rig->worlds[vertex->node];
    add_hull_point(builder, builder->nodes[vertex->node].carrier,
                   gt_vec_add(world->translation, gt_world_vector(world, vertex->position)));
    builder->has_vertices |= vertex->is_skinned || !builder->rig->body.skinned;
}

static void add_skinned_vertex(void *context, const gt_vertex *vertex) {
    hull_builder *builder = context;
    int carrier = builder->nodes[vertex->node].carrier;
    if (!vertex->is_skinned || carrier == GAIT_NONE) return;
    builder->nodes[carrier].has_skin = true;
    add_hull_vertex(builder, vertex);
}

/* On a part that has skin, a rigid mesh is a prop or a cape. Only a helmet is as hard as the body.
 */
static void add_rigid_vertex(void *context, const gt_vertex *vertex) {
    hull_builder *builder = context;
    int carrier = builder->nodes[vertex->node].carrier;
    if (vertex->is_skinned || carrier == GAIT_NONE) return;
    const hull_node *own = &builder->nodes[carrier];
    if (!own->has_skin || own->regions[0] == GT_REGION_HEAD) add_hull_vertex(builder, vertex);
}

/* A finger goes on for one more bone past its last joint. */
static void add_unseen_fingertips(hull_builder *builder, const gt_body_limb *arm) {
    const gt_rig *rig = builder->rig;
    for (const gt_run *finger = arm->fingers; finger < arm->fingers + arm->finger_count; finger++) {
        int last = finger->joints[finger->count - 1];
        gt_vec before = gt_rig_position(rig, rig->scene->nodes[last].parent);
        if (rig->body.is_joint[last])
            add_hull_point(builder, builder->nodes[last].carrier,
                           gt_vec_lerp(before, gt_rig_position(rig, last), 2));
    }
}

static void add_unseen_toes(hull_builder *builder, const gt_body_limb *leg) {
    const gt_rig *rig = builder->rig;
    if (leg->end == GAIT_NONE || leg->toe != GAIT_NONE) return;
    gt_vec foot =
        gt_vec_scale(gt_anatomy_forward(&rig->anatomy), UNSEEN_FOOT * gt_rig_limb_length(rig, leg));
    foot.y = -gt_rig_shape(rig, leg)->ankle_height;
    add_hull_point(builder, leg->end, gt_vec_add(gt_rig_position(rig, leg->end), foot));
}

/* Adds the axes of the capsules. */
static void add_bones_as_hulls(hull_builder *builder) {
    const gt_rig *rig = builder->rig;
    for (int node = 0; node < rig->scene->node_count; node++) {
        if (!gt_rig_has(rig, node)) continue;
        const hull_node *own = &builder->nodes[node];
        add_hull_point(builder, own->carrier, gt_rig_position(rig, node));
        add_hull_point(builder, own->carrier, gt_vec_add(gt_rig_position(rig, node), own->bone));
    }
    if (!rig->body.skinned) return;
    for (int i = 0; i < rig->anatomy.leg_count; i++)
        add_unseen_toes(builder, &rig->anatomy.legs[i]);
    for (int i = 0; i < rig->anatomy.arm_count; i++)
        add_unseen_fingertips(builder, &rig->anatomy.arms[i]);
}

static double capsule_radius(const gt_pairing *pairing, const gt_hull *hull) {
    const gt_rig *rig = &pairing->character;
    if (hull->region & (GT_REGION_STUMP | GT_REGION_ANKLE | GT_REGION_FOOT | GT_REGION_TOE))
        return 0;
    if (hull->limb < rig->anatomy.leg_count) return BODY_RADIUS * pairing->leg_length;
    gait_body_part part = rig->anatomy.parts[hull->joint];
    double arm = gt_rig_limb_length(rig, &rig->anatomy.legs[hull->limb]);
    return arm * (part == GAIT_BODY_FINGER || part == GAIT_BODY_THUMB ? FINGER_RADIUS : ARM_RADIUS);
}

double gt_hull_drop(const gt_hull *hull, gt_quat rotation) {
    gt_vec up = gt_quat_unapply(rotation, GT_UP);
    double lowest = INFINITY;
    for (int i = 0; i < hull->count; i++)
        lowest = gt_min(lowest, gt_vec_dot(hull->points[i], up));
    return hull->padding - lowest;
}

/* Keeps each of a hull's points once, in its joint's frame, and measures it. */
static void finish_hull(const gt_trs *stance, gt_hull *hull) {
    for (int i = 0; i < HULL_DIRECTIONS; i++) {
        gt_vec point = gt_quat_unapply(stance->rotation, hull->points[i]);
        bool is_new = true;
        for (int j = 0; j < hull->count && is_new; j++)
            is_new = gt_vec_distance(hull->points[j], point) > 0;
        if (is_new) hull->points[hull->count++] = point;
        hull->radius = gt_max(hull->radius, gt_vec_length(point) + hull->padding);
    }
    hull->standing = stance->translation.y - gt_hull_drop(hull, stance->rotation);
}

gait_status gt_find_hulls(gt_pairing *pairing, gt_arena *arena, gait_error *error) {
    const gt_rig *rig = &pairing->character;
    int count = rig->scene->node_count;
    hull_builder builder = {
        .rig = rig, .nodes = GT_ARENA_NEW(arena, hull_node, count), .arena = arena};
    pairing->hulls = GT_ARENA_NEW(arena, gt_hull, 2 * (size_t)count);
    if (!builder.nodes || !pairing->hulls) return GT_NO_MEMORY(error);
    list_hull_directions(builder.directions);
    choose_carriers(&builder, pairing);
    gt_visit_vertices(rig->scene, add_skinned_vertex, &builder);
    gt_visit_vertices(rig->scene, add_rigid_vertex, &builder);
    if (!builder.has_vertices) add_bones_as_hulls(&builder);
    if (builder.lacks_memory) return GT_NO_MEMORY(error);
    for (int node = 0; node < count; node++)
        for (int half = 0; half < 2; half++) {
            const hull_node *own = &builder.nodes[node];
            if (!own->points[half]) continue;
            gt_hull *hull = &pairing->hulls[pairing->hull_count++];
            *hull = (gt_hull){.joint = node,
                              .limb = own->limb,
                              .region = own->regions[half],
                              .points = own->points[half]};
            if (!builder.has_vertices) hull->padding = capsule_radius(pairing, hull);
            finish_hull(&rig->worlds[node], hull);
        }
    return GAIT_OK;
}

/* What a skin tells about its rig: the pose that it was bound in, and where the last bones end. */
#include "retarget/stance.h"

#include "feet/bind_pose.h"

enum { FEWEST_BODY_MESHES = 6 }; /* A trunk, a head and four limbs. */

/* The joint that moves a skinned vertex most, as an index into its skin. */
static int strongest_influence(const gt_mesh *mesh, int vertex) {
    size_t first = 4 * (size_t)vertex;
    size_t best = first;
    for (size_t i = first + 1; i < first + 4; i++)
        if (mesh->weights[i] > mesh->weights[best]) best = i;
    return mesh->joints[best];
}

void gt_visit_vertices(const gait_scene *scene, gt_vertex_visitor *visit, void *context) {
    for (const gt_mesh *mesh = scene->meshes; mesh && mesh < scene->meshes + scene->mesh_count;
         mesh++)
        for (int i = 0; i < mesh->count; i++) {
            gt_vertex vertex = {gt_vec_from(mesh->positions[i]), mesh->node,
                                mesh->skin != GAIT_NONE};
            if (vertex.is_skinned) {
                const gt_skin *skin = &scene->skins[mesh->skin];
                int influence = strongest_influence(mesh, i);
                gt_affine inverse_bind = gt_affine_from(&skin->inverse_binds[influence]);
                vertex.position = gt_affine_point(&inverse_bind, vertex.position);
                vertex.node = skin->joints[influence];
            }
            if (gt_vec_finite(vertex.position)) visit(context, &vertex);
        }
}

/* The vertices that one node carries, in its space. */
typedef struct vertex_sum {
    gt_vec sum;
    int count;
    double reach; /* How far the farthest lies along the sum. */
    bool has_joint_below;
} vertex_sum;

static void add_vertex(void *context, const gt_vertex *vertex) {
    vertex_sum *own = (vertex_sum *)context + vertex->node;
    own->sum = gt_vec_add(own->sum, vertex->position);
    own->count++;
}

static void extend_reach(void *context, const gt_vertex *vertex) {
    vertex_sum *own = (vertex_sum *)context + vertex->node;
    if (!own->has_joint_below)
        own->reach = gt_max(own->reach, gt_vec_dot(vertex->position, gt_vec_unit(own->sum)));
}

/* A rigid mesh that is no joint itself counts as its parent's. */
static void lend_rigid_mesh(const gt_rig *rig, vertex_sum *sums, int node) {
    int parent = rig->scene->nodes[node].parent;
    if (gt_rig_has(rig, node) || parent == GAIT_NONE || sums[node].count == 0) return;
    const gt_trs *local = &rig->locals[node];
    gt_vec sum = gt_vec_add(gt_world_vector(local, sums[node].sum),
                            gt_vec_scale(local->translation, sums[node].count));
    sums[parent].sum = gt_vec_add(sums[parent].sum, sum);
    sums[parent].count += sums[node].count;
}

gait_status gt_rig_survey_meshes(gt_rig *rig, gt_arena *arena, gait_error *error) {
    const gait_scene *scene = rig->scene;
    vertex_sum *sums = GT_ARENA_NEW(arena, vertex_sum, scene->node_count);
    rig->tips = GT_ARENA_NEW(arena, gt_vec, scene->node_count);
    rig->bulks = GT_ARENA_NEW(arena, gt_vec, scene->node_count);
    if (!sums || !rig->tips || !rig->bulks) return GT_NO_MEMORY(error);
    for (int node = 0; node < scene->node_count; node++)
        if (gt_rig_has(rig, node) && scene->nodes[node].parent != GAIT_NONE)
            sums[scene->nodes[node].parent].has_joint_below = true;
    gt_visit_vertices(scene, add_vertex, sums);
    gt_visit_vertices(scene, extend_reach, sums);
    int carriers = 0;
    for (int i = scene->node_count - 1; i >= 0; i--) {
        int node = scene->order[i];
        lend_rigid_mesh(rig, sums, node);
        if (!gt_rig_has(rig, node) || sums[node].count == 0) continue;
        rig->figure.nodes[node].moves_mesh = true;
        rig->tips[node] = gt_vec_scale(gt_vec_unit(sums[node].sum), sums[node].reach);
        rig->bulks[node] = gt_vec_scale(sums[node].sum, 1.0 / sums[node].count);
        carriers++;
    }
    /* A bare skeleton that holds a prop or two says nothing about which joints are controls. */
    for (int node = 0; carriers < FEWEST_BODY_MESHES && node < scene->node_count; node++)
        rig->figure.nodes[node].moves_mesh = false;
    return GAIT_OK;
}

static bool is_bound(const gt_trs *binds, int node) {
    return node != GAIT_NONE && binds[node].scale.x > 0;
}

static bool is_bound_limb(const gt_rig *rig, const gt_trs *binds, int node) {
    int parent = rig->scene->nodes[node].parent;
    return is_bound(binds, node) && is_bound(binds, parent) && rig->is_carried[parent];
}

bool gt_rig_read_binds(const gt_rig *rig, gt_trs *binds) {
    const gait_scene *scene = rig->scene;
    /* Each skin has a space of its own, so only the largest is read. */
    const gt_skin *largest = gt_largest_skin(scene, rig->body.is_joint);
    for (int i = 0; largest && i < largest->count; i++) {
        gt_affine inverse = gt_affine_from(&largest->inverse_binds[i]);
        gt_affine bind;
        if (!(gt_affine_determinant(&inverse) > 0) || !gt_affine_invert(&inverse, &bind))
            return false;
        binds[largest->joints[i]] = gt_affine_decompose(&bind);
    }
    double rest_length = 0;
    double bound_length = 0;
    for (int node = 0; node < scene->node_count; node++) {
        if (!is_bound_limb(rig, binds, node)) continue;
        int parent = scene->nodes[node].parent;
        rest_length += gt_vec_distance(gt_rig_position(rig, node), gt_rig_position(rig, parent));
        bound_length += gt_vec_distance(binds[node].translation, binds[parent].translation);
    }
    if (!(bound_length > 0)) return false;
    for (int node = 0; node < scene->node_count; node++)
        binds[node].translation = gt_vec_scale(binds[node].translation, rest_length / bound_length);
    return true;
}

void gt_rig_bind(gt_rig *rig, const gt_trs *binds, gt_quat turn, gt_vec offset) {
    const gait_scene *scene = rig->scene;
    for (int i = 0; i < scene->node_count; i++) {
        int node = scene->order[i];
        const gt_trs *parent = gt_parent_world(scene, rig->worlds, &rig->base, node);
        gt_trs *local = &rig->locals[node];
        *local = gt_trs_from(&scene->nodes[node].rest);
        if (is_bound(binds, node)) {
            local->rotation = gt_local_rotation(parent, gt_quat_mul(turn, binds[node].rotation));
            if (!is_bound_limb(rig, binds, node))
                local->translation = gt_local_point(
                    parent, gt_vec_add(offset, gt_quat_apply(turn, binds[node].translation)));
        }
        rig->worlds[node] = gt_world_of(parent, local);
    }
}

/* Reads the vertices of meshes into the rest mesh and into sole points. See soles.h. */
#include "feet/soles.h"

/* Enough vertices to outline a sole on the finest mesh, and few enough to read again for every
 * clip. */
enum { MAX_REST_VERTICES = 6000 };

/* The rim of a sole is what would touch the ground if the foot tipped by this slope, as at heel
 * strike and toe off. */
static const double RIM_SLOPE = 0.5;

/* For each node, the nearest joint of the body at or above it, or GAIT_NONE. */
static int *find_owning_joints(const gt_analysis_input *input, gt_arena *arena) {
    const gait_scene *scene = input->scene;
    int *owners = GT_ARENA_NEW(arena, int, scene->node_count);
    if (!owners) return NULL;
    for (int i = 0; i < scene->node_count; i++)
        owners[i] = GAIT_NONE;
    for (int i = 0; i < input->joint_count; i++)
        owners[input->joints[i]] = input->joints[i];
    for (int i = 0; i < scene->node_count; i++) {
        int node = scene->order[i];
        int parent = scene->nodes[node].parent;
        if (owners[node] == GAIT_NONE && parent != GAIT_NONE) owners[node] = owners[parent];
    }
    return owners;
}

typedef struct rest_mesh_reader {
    const gt_poser *rest;
    const int *owners;
    gt_rest_mesh *rest_mesh;
    gt_affine *skinning; /* The skinning matrices of `skin` in the rest pose, by joint. */
    int skin;
    /* The interval between the vertices that are read, and the index of the next one in its
     * mesh. */
    size_t skip, next;
} rest_mesh_reader;

static void prepare_skinning(rest_mesh_reader *r, int index) {
    const gt_skin *skin = &r->rest->scene->skins[index];
    for (int i = 0; r->skin != index && i < skin->count; i++) {
        gt_affine unbind = gt_affine_from(&skin->inverse_binds[i]);
        r->skinning[i] = gt_affine_mul(&r->rest->nodes[skin->joints[i]].world, &unbind);
    }
    r->skin = index;
}

static int largest_skin_size(const gait_scene *scene) {
    int largest = 0;
    for (int i = 0; i < scene->skin_count; i++)
        largest = gt_imax(largest, scene->skins[i].count);
    return largest;
}

/* The index, in its skin, of the joint that has most of a vertex's weight. */
static inline int heaviest_joint(const gt_mesh *mesh, size_t vertex) {
    size_t first = GT_INFLUENCES * vertex;
    size_t most = first;
    for (size_t i = first + 1; i < first + GT_INFLUENCES; i++)
        if (mesh->weights[i] > mesh->weights[most]) most = i;
    return mesh->joints[most];
}

static void read_rest_vertices(rest_mesh_reader *r, const gt_mesh *mesh) {
    gt_rest_mesh *rest_mesh = r->rest_mesh;
    bool skinned = mesh->skin != GAIT_NONE;
    if (skinned) prepare_skinning(r, mesh->skin);
    for (; r->next < (size_t)mesh->count; r->next += r->skip) {
        int joint = skinned ? heaviest_joint(mesh, r->next) : 0;
        int owner =
            r->owners[skinned ? r->rest->scene->skins[mesh->skin].joints[joint] : mesh->node];
        if (owner == GAIT_NONE) continue;
        const gt_affine *matrix = skinned ? &r->skinning[joint] : &r->rest->nodes[mesh->node].world;
        gt_vec position = gt_affine_point(matrix, gt_vec_from(mesh->positions[r->next]));
        rest_mesh->vertices[rest_mesh->count] =
            (gt_rest_vertex){gt_vec_floats(position), rest_mesh->firsts[owner]};
        rest_mesh->firsts[owner] = rest_mesh->count++;
    }
    r->next -= (size_t)mesh->count;
}

/* A rigid mesh that hangs from a high joint of a skinned body is held or worn. It is no sole
 * even if it reaches the floor, as a sword may. */
static bool is_of_body(const gt_analysis_input *input, const gt_mesh *mesh, const int *owners) {
    const gait_scene *scene = input->scene;
    if (mesh->skin == GAIT_NONE) {
        int owner = owners[mesh->node];
        return owner != GAIT_NONE &&
               !(input->body.skinned && gt_body_is_raised(&input->body, owner));
    }
    const gt_skin *skin = &scene->skins[mesh->skin];
    return owners[skin->joints[skin->count - 1]] != GAIT_NONE;
}

gait_status gt_rest_mesh_read(const gt_analysis_input *input, const gt_poser *rest, gt_arena *arena,
                              gt_rest_mesh *rest_mesh, gait_error *error) {
    const gait_scene *scene = input->scene;
    const int *owners = find_owning_joints(input, arena);
    if (!owners) return GT_NO_MEMORY(error);
    size_t total = 0;
    for (int i = 0; i < scene->mesh_count; i++)
        if (is_of_body(input, &scene->meshes[i], owners)) total += (size_t)scene->meshes[i].count;
    rest_mesh_reader r = {rest,      owners,
                          rest_mesh, GT_ARENA_NEW(arena, gt_affine, largest_skin_size(scene)),
                          GAIT_NONE, total / MAX_REST_VERTICES + 1,
                          0};
    *rest_mesh = (gt_rest_mesh){GT_ARENA_NEW(arena, gt_rest_vertex, total / r.skip + 1),
                                GT_ARENA_NEW(arena, int, scene->node_count), 0};
    if (!r.skinning || !rest_mesh->vertices || !rest_mesh->firsts) return GT_NO_MEMORY(error);
    for (int i = 0; i < scene->node_count; i++)
        rest_mesh->firsts[i] = GAIT_NONE;
    for (int i = 0; i < scene->mesh_count; i++)
        if (is_of_body(input, &scene->meshes[i], owners)) read_rest_vertices(&r, &scene->meshes[i]);
    return GAIT_OK;
}

const gait_vec3 *gt_rest_mesh_bottom(const gt_rest_mesh *rest_mesh, int node) {
    const gait_vec3 *bottom = NULL;
    for (int i = rest_mesh->firsts[node]; i != GAIT_NONE; i = rest_mesh->vertices[i].next)
        if (!bottom || rest_mesh->vertices[i].position.y <= bottom->y)
            bottom = &rest_mesh->vertices[i].position;
    return bottom;
}

bool gt_rest_mesh_rim(const gt_rest_mesh *rest_mesh, const gt_poser *rest, int node,
                      gt_vec rim[GT_SOLE_POINTS]) {
    static const double compass[GT_SOLE_POINTS][2] = {{1, 0},  {0.7, 0.7},   {0, 1},  {-0.7, 0.7},
                                                      {-1, 0}, {-0.7, -0.7}, {0, -1}, {0.7, -0.7}};
    gt_affine to_node;
    int first = rest_mesh->firsts[node];
    if (first == GAIT_NONE || !gt_affine_invert(&rest->nodes[node].world, &to_node)) return false;
    double depths[GT_SOLE_POINTS] = {0};
    for (int i = first; i != GAIT_NONE; i = rest_mesh->vertices[i].next) {
        gt_vec position = gt_vec_from(rest_mesh->vertices[i].position);
        for (int side = 0; side < GT_SOLE_POINTS; side++) {
            double depth =
                RIM_SLOPE * (position.x * compass[side][0] + position.z * compass[side][1]) -
                position.y;
            if (i != first && depth < depths[side]) continue;
            depths[side] = depth;
            rim[side] = position;
        }
    }
    for (int side = 0; side < GT_SOLE_POINTS; side++)
        rim[side] = gt_affine_point(&to_node, rim[side]);
    return true;
}

/* Of finer meshes only every nth vertex is read, because every clip reads them again. */
enum { MAX_SOLE_VERTICES = 12000 };

/* A bone is outlined by its farthest vertices in these directions of the rest pose: those that
 * would touch the ground if it lay flat, tipped a little, or stood on its heel, its toe or its
 * side. */
static const gt_vec OUTLINE_DIRECTIONS[] = {
    {0, -1, 0},      {0.4, -1, 0},    {-0.4, -1, 0},    {0, -1, 0.4}, {0, -1, -0.4}, {0.3, -1, 0.3},
    {-0.3, -1, 0.3}, {0.3, -1, -0.3}, {-0.3, -1, -0.3}, {1, -0.7, 0}, {-1, -0.7, 0}, {0, -0.7, 1},
    {0, -0.7, -1},   {1, 0.2, 0},     {-1, 0.2, 0},     {0, 0.2, 1},  {0, 0.2, -1}};

/* The furthest vertex so far in one direction. */
typedef struct outline_vertex {
    const gt_mesh *mesh;
    size_t vertex;
    double distance;
} outline_vertex;

/* What is known of a node. */
typedef struct sole_bone {
    int foot;      /* The top node of the foot that it is part of, or GAIT_NONE. */
    bool is_added; /* For such a top node: its foot has been added. A foot may be named twice. */
    bool is_joint; /* It is a joint of a skin. */
    outline_vertex *outline; /* One for each direction. NULL until a vertex of the node is met. */
} sole_bone;

typedef struct sole_finder {
    const gait_scene *scene;
    gt_poser rest;
    sole_bone *bones; /* By node. */
    gt_arena *arena;
    gt_sole_points *soles;
    bool *is_foot_of_skin; /* Working memory, by joint of one skin. */
} sole_finder;

static void assign_feet(const sole_finder *f, const int *feet, int foot_count) {
    const gait_scene *scene = f->scene;
    for (int node = 0; node < scene->node_count; node++)
        f->bones[node].foot = GAIT_NONE;
    for (int foot = 0; foot < foot_count; foot++)
        f->bones[feet[foot]].foot = feet[foot];
    for (int i = 0; i < scene->node_count; i++) {
        sole_bone *each = &f->bones[scene->order[i]];
        int parent = scene->nodes[scene->order[i]].parent;
        if (each->foot == GAIT_NONE && parent != GAIT_NONE) each->foot = f->bones[parent].foot;
    }
    for (int skin = 0; skin < scene->skin_count; skin++)
        for (int i = 0; i < scene->skins[skin].count; i++)
            f->bones[scene->skins[skin].joints[i]].is_joint = true;
}

static gt_sole_point rigid_point(int node, gt_vec offset) {
    return (gt_sole_point){
        .offsets = {offset}, .weights = {1}, .nodes = {node}, .influence_count = 1};
}

static gt_sole_point vertex_point(const gait_scene *scene, const gt_mesh *mesh, size_t vertex) {
    gt_vec position = gt_vec_from(mesh->positions[vertex]);
    if (mesh->skin == GAIT_NONE) return rigid_point(mesh->node, position);
    const gt_skin *skin = &scene->skins[mesh->skin];
    const float *weights = mesh->weights + GT_INFLUENCES * vertex;
    const uint16_t *joints = mesh->joints + GT_INFLUENCES * vertex;
    double total = 0;
    for (int i = 0; i < GT_INFLUENCES; i++)
        total += gt_max(weights[i], 0);
    gt_sole_point point = {0};
    for (int i = 0; i < GT_INFLUENCES; i++) {
        if (!(weights[i] > 0)) continue;
        gt_affine unbind = gt_affine_from(&skin->inverse_binds[joints[i]]);
        point.offsets[point.influence_count] = gt_affine_point(&unbind, position);
        point.weights[point.influence_count] = weights[i] / total;
        point.nodes[point.influence_count++] = skin->joints[joints[i]];
    }
    return point;
}

/* Lets a vertex extend the outline of its owner. Returns false if there is no memory. */
static bool outline_with_vertex(const sole_finder *f, sole_bone *owner, const gt_mesh *mesh,
                                size_t vertex) {
    gt_sole_point point = vertex_point(f->scene, mesh, vertex);
    if (point.influence_count == 0) return true;
    gt_vec position = gt_sole_point_position(&point, &f->rest);
    f->soles->floor = gt_min(f->soles->floor, position.y);
    bool is_first = !owner->outline;
    if (is_first)
        owner->outline = GT_ARENA_NEW(f->arena, outline_vertex, GT_COUNT(OUTLINE_DIRECTIONS));
    outline_vertex *outline = owner->outline;
    if (!outline) return false;
    for (int i = 0; i < GT_COUNT(OUTLINE_DIRECTIONS); i++) {
        double distance = gt_vec_dot(position, OUTLINE_DIRECTIONS[i]);
        if (distance > outline[i].distance || is_first)
            outline[i] = (outline_vertex){mesh, vertex, distance};
    }
    return true;
}

static bool outline_mesh(const sole_finder *f, const gt_mesh *mesh, size_t interval) {
    size_t count = (size_t)mesh->count;
    if (mesh->skin == GAIT_NONE) {
        sole_bone *owner = &f->bones[mesh->node];
        for (size_t vertex = 0; owner->foot != GAIT_NONE && vertex < count; vertex += interval)
            if (!outline_with_vertex(f, owner, mesh, vertex)) return false;
        return true;
    }
    /* Most vertices have no foot among their joints, which is quicker to see than their owner. */
    const gt_skin *skin = &f->scene->skins[mesh->skin];
    bool *is_foot = f->is_foot_of_skin;
    for (int i = 0; i < skin->count; i++)
        is_foot[i] = f->bones[skin->joints[i]].foot != GAIT_NONE;
    for (size_t vertex = 0; vertex < count; vertex += interval) {
        const uint16_t *joints = mesh->joints + GT_INFLUENCES * vertex;
        if (!(is_foot[joints[0]] || is_foot[joints[1]] || is_foot[joints[2]] || is_foot[joints[3]]))
            continue;
        int joint = heaviest_joint(mesh, vertex);
        if (is_foot[joint] && !outline_with_vertex(f, &f->bones[skin->joints[joint]], mesh, vertex))
            return false;
    }
    return true;
}

static bool outline_meshes(sole_finder *f) {
    const gait_scene *scene = f->scene;
    f->is_foot_of_skin = GT_ARENA_NEW(f->arena, bool, largest_skin_size(scene));
    if (!f->is_foot_of_skin) return false;
    size_t total = 0;
    for (int i = 0; i < scene->mesh_count; i++)
        total += (size_t)scene->meshes[i].count;
    for (int i = 0; i < scene->mesh_count; i++)
        if (!outline_mesh(f, &scene->meshes[i], total / MAX_SOLE_VERTICES + 1)) return false;
    return true;
}

static void add_sole_point(gt_sole_points *soles, gt_sole_point point) {
    point.patch = soles->patch_count;
    soles->points[soles->point_count++] = point;
}

static void add_outline(const sole_finder *f, const outline_vertex *outline) {
    for (int i = 0; i < GT_COUNT(OUTLINE_DIRECTIONS); i++) {
        int first = 0;
        while (outline[first].mesh != outline[i].mesh || outline[first].vertex != outline[i].vertex)
            first++;
        if (first == i)
            add_sole_point(f->soles, vertex_point(f->scene, outline[i].mesh, outline[i].vertex));
    }
}

static void add_foot_patches(const sole_finder *f, int foot) {
    gt_sole_points *soles = f->soles;
    int points_before = soles->point_count;
    bool has_joints = false;
    f->bones[foot].is_added = true;
    for (int node = 0; node < f->scene->node_count; node++) {
        if (f->bones[node].foot != foot) continue;
        has_joints |= f->bones[node].is_joint;
        if (f->bones[node].outline) add_outline(f, f->bones[node].outline);
    }
    if (soles->point_count > points_before) {
        soles->patches[soles->patch_count++] = (gt_patch){foot, true};
        return;
    }
    for (int node = 0; node < f->scene->node_count; node++) {
        if (f->bones[node].foot != foot || f->bones[node].is_joint != has_joints) continue;
        add_sole_point(soles, rigid_point(node, (gt_vec){0, 0, 0}));
        soles->patches[soles->patch_count++] = (gt_patch){node, false};
    }
}

gait_status gt_sole_points_find(const gait_scene *scene, const gt_affine *ground, const int *feet,
                                int foot_count, gt_sole_source source, gt_arena *arena,
                                gt_sole_points *soles, gait_error *error) {
    *soles = (gt_sole_points){.floor = INFINITY};
    sole_finder f = {.scene = scene, .arena = arena, .soles = soles};
    f.bones = GT_ARENA_NEW(arena, sole_bone, scene->node_count);
    if (!f.bones) return GT_NO_MEMORY(error);
    assign_feet(&f, feet, foot_count);
    if (source == GT_SOLES_FROM_MESH && scene->mesh_count > 0) {
        GT_TRY(gt_poser_init(&f.rest, arena, scene, NULL, ground, error));
        if (!outline_meshes(&f)) return GT_NO_MEMORY(error);
    }
    size_t most = 0;
    for (int node = 0; node < scene->node_count; node++)
        if (f.bones[node].foot != GAIT_NONE)
            most += f.bones[node].outline ? GT_COUNT(OUTLINE_DIRECTIONS) : 1;
    soles->points = GT_ARENA_NEW(arena, gt_sole_point, most);
    soles->patches = GT_ARENA_NEW(arena, gt_patch, most);
    if (!soles->points || !soles->patches) return GT_NO_MEMORY(error);
    for (int foot = 0; foot < foot_count; foot++)
        if (!f.bones[feet[foot]].is_added) add_foot_patches(&f, feet[foot]);
    return GAIT_OK;
}

#include "feet/sole_points.h"

/* Finer meshes are read at a stride, because every clip reads them again. */
enum { MOST_VERTICES = 12000 };

/* A bone is outlined by its furthest vertices in these directions of the rest pose: those that
 * would touch if it lay flat, tipped a little, or stood on its heel, its toe or its side. */
static const gt_vec DIRECTIONS[] = {
    {0, -1, 0},      {0.4, -1, 0},    {-0.4, -1, 0},    {0, -1, 0.4}, {0, -1, -0.4}, {0.3, -1, 0.3},
    {-0.3, -1, 0.3}, {0.3, -1, -0.3}, {-0.3, -1, -0.3}, {1, -0.7, 0}, {-1, -0.7, 0}, {0, -0.7, 1},
    {0, -0.7, -1},   {1, 0.2, 0},     {-1, 0.2, 0},     {0, 0.2, 1},  {0, 0.2, -1}};

/* The furthest vertex so far in one direction. */
typedef struct extreme {
    const gt_mesh *mesh;
    size_t vertex;
    double distance;
} extreme;

/* What is known of a node. */
typedef struct bone {
    int foot;         /* the top node of the foot that it is part of, or GAIT_NONE */
    bool is_added;    /* of such a node: a foot may be named twice */
    bool is_joint;    /* of a skin */
    extreme *outline; /* one for each direction; NULL until a vertex of the node is met */
} bone;

typedef struct finder {
    const gait_scene *scene;
    gt_poser rest;
    bone *bones; /* by node */
    gt_arena *arena;
    gt_sole_points *soles;
} finder;

static void assign_feet(const finder *f, const int *feet, int foot_count) {
    const gait_scene *scene = f->scene;
    for (int node = 0; node < scene->node_count; node++)
        f->bones[node].foot = GAIT_NONE;
    for (int foot = 0; foot < foot_count; foot++)
        f->bones[feet[foot]].foot = feet[foot];
    for (int i = 0; i < scene->node_count; i++) {
        bone *each = &f->bones[scene->order[i]];
        int parent = scene->nodes[scene->order[i]].parent;
        if (each->foot == GAIT_NONE && parent != GAIT_NONE) each->foot = f->bones[parent].foot;
    }
    for (int skin = 0; skin < scene->skin_count; skin++)
        for (int i = 0; i < scene->skins[skin].count; i++)
            f->bones[scene->skins[skin].joints[i]].is_joint = true;
}

/* The node that moves a vertex the most. */
static int owner_of(const gait_scene *scene, const gt_mesh *mesh, size_t vertex) {
    if (mesh->skin == GAIT_NONE) return mesh->node;
    size_t first = GT_INFLUENCES * vertex;
    size_t heaviest = first;
    for (size_t i = first + 1; i < first + GT_INFLUENCES; i++)
        if (mesh->weights[i] > mesh->weights[heaviest]) heaviest = i;
    return scene->skins[mesh->skin].joints[mesh->joints[heaviest]];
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

/* False if there is no memory. */
static bool read_vertex(const finder *f, const gt_mesh *mesh, size_t vertex) {
    bone *owner = &f->bones[owner_of(f->scene, mesh, vertex)];
    if (owner->foot == GAIT_NONE) return true;
    gt_sole_point point = vertex_point(f->scene, mesh, vertex);
    if (point.influence_count == 0) return true;
    if (!owner->outline) owner->outline = GT_ARENA_NEW(f->arena, extreme, GT_COUNT(DIRECTIONS));
    if (!owner->outline) return false;
    gt_vec position = gt_sole_point_position(&point, &f->rest);
    f->soles->floor = gt_min(f->soles->floor, position.y);
    for (int i = 0; i < GT_COUNT(DIRECTIONS); i++) {
        double distance = gt_vec_dot(position, DIRECTIONS[i]);
        if (!owner->outline[i].mesh || distance > owner->outline[i].distance)
            owner->outline[i] = (extreme){mesh, vertex, distance};
    }
    return true;
}

static bool read_meshes(const finder *f) {
    const gait_scene *scene = f->scene;
    size_t total = 0;
    for (int i = 0; i < scene->mesh_count; i++)
        total += (size_t)scene->meshes[i].count;
    size_t stride = total / MOST_VERTICES + 1;
    for (int i = 0; i < scene->mesh_count; i++)
        for (size_t vertex = 0; vertex < (size_t)scene->meshes[i].count; vertex += stride)
            if (!read_vertex(f, &scene->meshes[i], vertex)) return false;
    return true;
}

static void add_point(gt_sole_points *soles, gt_sole_point point) {
    point.patch = soles->patch_count;
    soles->points[soles->point_count++] = point;
}

static void add_outline(const finder *f, const extreme *outline) {
    for (int i = 0; i < GT_COUNT(DIRECTIONS); i++) {
        int first = 0;
        while (outline[first].mesh != outline[i].mesh || outline[first].vertex != outline[i].vertex)
            first++;
        if (first == i)
            add_point(f->soles, vertex_point(f->scene, outline[i].mesh, outline[i].vertex));
    }
}

static void add_foot(const finder *f, int foot) {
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
        add_point(soles, rigid_point(node, (gt_vec){0, 0, 0}));
        soles->patches[soles->patch_count++] = (gt_patch){node, false};
    }
}

gait_status gt_sole_points_find(const gait_scene *scene, const gt_affine *ground, const int *feet,
                                int foot_count, gt_sole_source source, gt_arena *arena,
                                gt_sole_points *soles, gait_error *error) {
    *soles = (gt_sole_points){.floor = INFINITY};
    finder f = {.scene = scene, .arena = arena, .soles = soles};
    f.bones = GT_ARENA_NEW(arena, bone, scene->node_count);
    if (!f.bones) return GT_NO_MEMORY(error);
    assign_feet(&f, feet, foot_count);
    if (source == GT_SOLES_FROM_MESH && scene->mesh_count > 0) {
        GT_TRY(gt_poser_init(&f.rest, arena, scene, NULL, ground, error));
        if (!read_meshes(&f)) return GT_NO_MEMORY(error);
    }
    size_t most = 0;
    for (int node = 0; node < scene->node_count; node++)
        if (f.bones[node].foot != GAIT_NONE)
            most += f.bones[node].outline ? GT_COUNT(DIRECTIONS) : 1;
    soles->points = GT_ARENA_NEW(arena, gt_sole_point, most);
    soles->patches = GT_ARENA_NEW(arena, gt_patch, most);
    if (!soles->points || !soles->patches) return GT_NO_MEMORY(error);
    for (int foot = 0; foot < foot_count; foot++)
        if (!f.bones[feet[foot]].is_added) add_foot(&f, feet[foot]);
    return GAIT_OK;
}

/* Puts the character into a scene, as a host with its own importer would. */
#include "mesh.h"
#include "moves.h"

#include <stdio.h>
#include <stdlib.h>

/* Scratch data that is too large for a small stack. */
typedef struct workshop {
    hero_mesh mesh;
    hero_pose poses[MAX_KEYS];
} workshop;

static gait_status add_skeleton(gait_scene *scene, gait_error *error) {
    const char *names[HERO_NODES];
    int parents[HERO_NODES], joints[HERO_NODES];
    gait_transform rests[HERO_NODES];
    gait_matrix binds[HERO_NODES];
    for (int node = 0; node < HERO_NODES; node++) {
        names[node] = hero_joints[node].name;
        parents[node] = hero_joints[node].parent;
        vec offset = bone(node == HERO_ARMATURE ? node : parents[node], node);
        rests[node] = (gait_transform){floats(offset), {0, 0, 0, 1}, {1, 1, 1}};
        joints[node] = node;
        binds[node] = hero_inverse_bind(node);
    }
    gait_status status = gait_scene_add_nodes(scene, names, parents, rests, HERO_NODES, error);
    if (status != GAIT_OK) return status;
    return gait_scene_add_skin(scene, joints + HERO_HIPS, binds + HERO_HIPS, HERO_NODES - HERO_HIPS,
                               NULL, error);
}

static gait_status add_mesh(gait_scene *scene, hero_mesh *model, gait_error *error) {
    hero_model(model);
    gait_mesh mesh;
    gait_mesh_init(&mesh, sizeof mesh);
    mesh.positions = model->positions;
    mesh.joints = model->joints[0];
    mesh.weights = model->weights[0];
    mesh.count = model->vertex_count;
    mesh.skin = 0;
    return gait_scene_add_mesh(scene, &mesh, error);
}

/* Keys one property of one node. */
static gait_status add_track(gait_scene *scene, int animation, const hero_pose *poses, int count,
                             int node, gait_property property, gait_error *error) {
    float times[MAX_KEYS];
    float values[4 * MAX_KEYS];
    float *value = values;
    bool carried = node == HERO_HIPS && animation < HERO_IN_PLACE;
    for (int key = 0; key < count; key++) {
        double time = (double)key / HERO_RATE;
        gait_delta place = carried ? hero_path((hero_clip)animation, time) : (gait_delta){0};
        quat rotation = poses[key].rotations[node];
        if (carried) rotation = mul(yawed(place.yaw), rotation);
        vec first =
            property == GAIT_PROPERTY_ROTATION ? rotation.axis : placed_at(place, poses[key].hips);
        times[key] = (float)time;
        *value++ = (float)first.x;
        *value++ = (float)first.y;
        *value++ = (float)first.z;
        if (property == GAIT_PROPERTY_ROTATION) *value++ = (float)rotation.w;
    }
    gait_track track;
    gait_track_init(&track, sizeof track);
    track.times = times;
    track.values = values;
    track.count = count;
    track.node = node;
    track.property = property;
    return gait_scene_set_track(scene, animation, &track, error);
}

/* Leaf joints only mark positions. */
static bool is_tip(int node) {
    if (node >= HERO_RIGHT_SHOULDER) node -= sided(0, HERO_RIGHT);
    return node == HERO_HEAD_TOP || node == HERO_LEFT_HEEL || node == HERO_LEFT_TOE_TIP;
}

static gait_status add_tracks(gait_scene *scene, int animation, const hero_pose *poses, int count,
                              gait_error *error) {
    gait_status status =
        add_track(scene, animation, poses, count, HERO_HIPS, GAIT_PROPERTY_TRANSLATION, error);
    for (int node = HERO_HIPS; node < HERO_NODES && status == GAIT_OK; node++) {
        if (is_tip(node)) continue;
        status = add_track(scene, animation, poses, count, node, GAIT_PROPERTY_ROTATION, error);
    }
    return status;
}

static gait_status add_clips(gait_scene *scene, hero_pose *poses, gait_error *error) {
    gait_status status = GAIT_OK;
    for (int animation = 0; animation < 2 * HERO_CLIPS && status == GAIT_OK; animation++) {
        char name[64];
        snprintf(name, sizeof name, "%s%s", hero_scripts[animation % HERO_CLIPS].facts.name,
                 animation < HERO_IN_PLACE ? "" : "_in_place");
        status = gait_scene_add_animation(scene, name, NULL, error);
    }
    for (int clip = 0; clip < HERO_CLIPS && status == GAIT_OK; clip++) {
        int count = hero_perform(&hero_scripts[clip], poses);
        status = add_tracks(scene, clip, poses, count, error);
        if (status == GAIT_OK)
            status = add_tracks(scene, HERO_IN_PLACE + clip, poses, count, error);
    }
    return status;
}

static gait_status no_memory(gait_error *error) {
    if (error) *error = (gait_error){GAIT_ERROR_MEMORY, "out of memory"};
    return GAIT_ERROR_MEMORY;
}

gait_status hero_add_moves(gait_scene *scene, gait_error *error) {
    static const struct {
        const char *name;
        int (*perform)(hero_pose poses[MAX_KEYS]);
    } moves[] = {{"roll", hero_roll}, {"attack", hero_attack}};
    hero_pose *poses = calloc(MAX_KEYS, sizeof *poses);
    gait_status status = poses ? GAIT_OK : no_memory(error);
    for (int i = 0; i < COUNT(moves) && status == GAIT_OK; i++) {
        int animation;
        status = gait_scene_add_animation(scene, moves[i].name, &animation, error);
        if (status == GAIT_OK)
            status = add_tracks(scene, animation, poses, moves[i].perform(poses), error);
    }
    free(poses);
    return status;
}

gait_status hero_create(const gait_allocator *allocator, gait_scene **scene, gait_error *error) {
    workshop *shop = calloc(1, sizeof *shop);
    if (!shop) return no_memory(error);
    gait_scene *made = NULL;
    gait_status status = gait_scene_create(allocator, &made, error);
    if (status == GAIT_OK) status = add_skeleton(made, error);
    if (status == GAIT_OK) status = add_mesh(made, &shop->mesh, error);
    if (status == GAIT_OK) status = add_clips(made, shop->poses, error);
    free(shop);
    if (status != GAIT_OK) gait_scene_destroy(made);
    *scene = status == GAIT_OK ? made : NULL;
    return status;
}

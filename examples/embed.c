/* An engine with an importer and a state machine of its own. It needs libgait alone. */
#include "common.h"

enum { HIPS, HEAD, FOOT, JOINTS };

/* The importer's arrays: a figure 1.8 tall, whose hips go 2 ahead in a second. */
static const char *const NAMES[JOINTS] = {"hips", "head", "foot"};
static const int PARENTS[JOINTS] = {GAIT_NONE, HIPS, HIPS};
static const int SKIN[] = {HEAD};
static const gait_transform RESTS[JOINTS] = {{{0, 1, 0}, {0, 0, 0, 1}, {1, 1, 1}},
                                             {{0, 0.8F, 0}, {0, 0, 0, 1}, {1, 1, 1}},
                                             {{0, -1, 0}, {0, 0, 0, 1}, {1, 1, 1}}};
static const gait_matrix INVERSE_BINDS[] = {{{1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, -1.8F, 0, 1}}};
static const float TIMES[] = {0, 1};
static const float PLACES[] = {0, 1, 0, 0, 1, 2};

/* At build time: returns the bytes of a .gait file. */
static void *cook(size_t *size) {
    gait_scene *scene;
    gait_pack *pack;
    gait_track track;
    int walk;
    must(gait_scene_create(NULL, &scene, &error));
    must(gait_scene_add_nodes(scene, NAMES, PARENTS, RESTS, JOINTS, &error));
    must(gait_scene_add_skin(scene, SKIN, INVERSE_BINDS, 1, NULL, &error));
    must(gait_scene_add_animation(scene, "walk", &walk, &error));
    gait_track_init(&track, sizeof track);
    track.node = HIPS;
    track.property = GAIT_PROPERTY_TRANSLATION;
    track.times = TIMES;
    track.values = PLACES;
    track.count = 2;
    must(gait_scene_set_track(scene, walk, &track, &error));
    must(gait_pack_build(scene, NULL, NULL, &pack, &error));

    *size = gait_pack_size(pack);
    void *bytes = malloc(*size);
    must(gait_pack_save(pack, bytes, *size, &error));
    gait_pack_destroy(pack);
    gait_scene_destroy(scene);
    return bytes;
}

/* Fades from standing into the walk over a second, and returns the head's skinning matrix. */
static gait_matrix play(const gait_clip *walk, gait_mix *mix, gait_pose *pose) {
    const double dt = 1.0 / 60;
    gait_delta actor = {0, 0, 0, 0};
    gait_matrix model[JOINTS], skinning[1];
    for (int tick = 0; tick < 60; tick++) {
        double time = tick * dt;
        gait_step step;
        gait_step_init(&step, sizeof step);
        step.clip = walk;
        step.time_before = time;
        step.time = time + dt;
        step.weight_before = time;
        step.weight = time + dt;
        gait_mix_clear(mix);
        must(gait_mix_add(mix, &step, &error));
        actor = gait_delta_then(actor, gait_mix_root(mix));
        must(gait_mix_pose(mix, pose, &error));

        gait_matrix world = gait_delta_matrix(actor);
        must(gait_pose_matrices(pose, &world, model, sizeof *model, &error));
        must(gait_pose_skinning(pose, 0, model, sizeof *model, skinning, sizeof *skinning, &error));
    }
    return skinning[0];
}

int main(void) {
    size_t size;
    void *bytes = cook(&size);
    gait_pack *pack;
    gait_mix *mix;
    gait_pose *pose;
    must(gait_pack_load(bytes, size, NULL, &pack, &error));
    must(gait_mix_create(4, NULL, &mix, &error));
    must(gait_pose_create(gait_pack_skeleton(pack), NULL, &pose, &error));
    gait_matrix head = play(find_clip(pack, "walk"), mix, pose);
    printf("A pack of %zu bytes moved the head's vertices %.3f ahead.\n", size, head.m[14]);
    expect(fabsf(head.m[14] - 1) < 1e-4 && fabsf(head.m[13]) < 1e-4,
           "a linear fade into 2 m/s should cover 1 m in a second");
    gait_pose_destroy(pose);
    gait_mix_destroy(mix);
    gait_pack_destroy(pack);
    free(bytes);
    return 0;
}

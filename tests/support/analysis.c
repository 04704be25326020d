#include "support/analysis.h"

gait_summary analysed;

static gait_extract_options options;
static gait_analysis *last; /* Kept reachable, so that it is no leak. */

gait_extract_options *next_options(void) {
    if (options.size == 0) gait_extract_options_init(&options, sizeof options);
    return &options;
}

const gait_analysis *analyse(const gait_scene *scene, int animation) {
    gait_analysis_destroy(last);
    gait_status status = gait_analyze(scene, animation, next_options(), NULL, &last, &failure);
    options.size = 0;
    assert_ok(status);
    gait_summary_init(&analysed, sizeof analysed);
    gait_analysis_summary(last, &analysed);
    return last;
}

int assert_lossless(gait_scene *scene, int animation, int first) {
    const double tolerance = 2e-4;
    const gait_analysis *source = analyse(scene, animation);
    int in_place, baked;
    assert_ok(gait_extract(scene, source, NULL, &in_place, &failure));
    assert_near(world_worst_gap(scene, animation, in_place, gait_analysis_motion(source), first,
                                analysed.to),
                0, tolerance);
    gait_analysis *stored;
    assert_ok(gait_analyze(scene, in_place, NULL, NULL, &stored, &failure));
    assert_ok(gait_bake(scene, stored, NULL, &baked, &failure));
    gait_analysis_destroy(stored);
    assert_near(world_worst_gap(scene, animation, baked, NULL, 0, analysed.to), 0, tolerance);
    return in_place;
}

gait_scene *stick_figure_under(gait_transform armature, gait_vec3 up) {
    const char *names[] = {"Armature", "Hips", "Head", "LeftFoot", "RightFoot"};
    int parents[] = {GAIT_NONE, STICK_ARMATURE, STICK_HIPS, STICK_HIPS, STICK_HIPS};
    float heights[] = {0, 1, 0.8F, -1, -1};
    float sides[] = {0, 0, 0, 0.1F, -0.1F};
    gait_transform rests[STICK_NODES] = {armature};
    for (int i = 1; i < STICK_NODES; i++)
        rests[i] =
            (gait_transform){{sides[i] * (up.y + up.z), up.y * heights[i], up.z * heights[i]},
                             {0, 0, 0, 1},
                             {1, 1, 1}};
    gait_scene *scene;
    assert_ok(gait_scene_create(NULL, &scene, &failure));
    assert_ok(gait_scene_add_nodes(scene, names, parents, rests, STICK_NODES, &failure));
    return scene;
}

gait_status stick_copy(const gait_scene *source, const gait_allocator *allocator,
                       gait_scene **copy) {
    gait_status status = gait_scene_create(allocator, copy, &failure);
    if (status == GAIT_OK) status = gait_scene_add_animation(*copy, "clip", NULL, &failure);
    for (int node = 0; node < STICK_NODES && status == GAIT_OK; node++) {
        const char *name = gait_scene_node_name(source, node);
        int parent = gait_scene_node_parent(source, node);
        status = gait_scene_add_nodes(*copy, &name, &parent, gait_scene_node_rest(source, node), 1,
                                      &failure);
        for (int property = 0; property < 3 && status == GAIT_OK; property++) {
            gait_track track;
            gait_track_init(&track, sizeof track);
            if (gait_scene_track(source, 0, node, (gait_property)property, &track))
                status = gait_scene_set_track(*copy, 0, &track, &failure);
        }
    }
    return status;
}

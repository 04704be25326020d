/* Recording a performer into a scene. */
#include "support/heap.h"
#include "support/paths.h"

static gait_status walk_the_arc(void *context, int frame, gait_pose *pose, gait_delta *actor,
                                gait_error *error) {
    gait_transform head = gait_pose_joint(pose, STICK_HEAD);
    head.translation.x = 0.1F * (float)frame;
    *actor = path_arc(frame / 2.0);
    if (context && frame == 1) return GAIT_ERROR_IO;
    return gait_pose_set_joint(pose, STICK_HEAD, &head, error);
}

static gait_pack *pack_of(const gait_scene *scene, gait_dvec3 up) {
    gait_pack *pack;
    gait_extract_options extract;
    gait_build_options build;
    gait_extract_options_init(&extract, sizeof extract);
    gait_build_options_init(&build, sizeof build);
    extract.up = up;
    build.extract = &extract;
    assert_ok(gait_pack_create(scene, &build, NULL, &pack, &failure));
    return pack;
}

/* With -Y up, gait's space is the scene's turned upside down, so the arc bends the other way. */
TEST(the_hips_carry_the_travel_in_the_scene_s_own_space) {
    for (int up = 1; up >= -1; up -= 2) {
        gait_scene *scene = stick_figure();
        add_path(scene, "walk", path_walk, 1);
        gait_pack *pack = pack_of(scene, (gait_dvec3){0, up, 0});
        gait_track track;
        gait_track_init(&track, sizeof track);
        assert_ok(gait_record(scene, gait_pack_skeleton(pack), "take", 4, 3,
                              &(gait_performer){walk_the_arc, NULL}, NULL, &failure));
        assert_false(gait_scene_track(scene, 1, STICK_ARMATURE, GAIT_PROPERTY_TRANSLATION, &track));
        assert_false(
            gait_scene_track(scene, 1, STICK_LEFT_FOOT, GAIT_PROPERTY_TRANSLATION, &track));
        assert_true(gait_scene_track(scene, 1, STICK_HEAD, GAIT_PROPERTY_TRANSLATION, &track));
        assert_near(track.values[6], 0.2, 1e-6);
        assert_true(gait_scene_track(scene, 1, STICK_HIPS, GAIT_PROPERTY_TRANSLATION, &track));
        assert_near(track.times[2], 4, 0);
        assert_near(track.values[6] * track.values[8], up, 1e-5);
        assert_near(track.values[7], 1, 1e-5);
        assert_int_equal(gait_record(scene, gait_pack_skeleton(pack), "", 4, 3,
                                     &(gait_performer){walk_the_arc, scene}, NULL, &failure),
                         GAIT_ERROR_IO);
        assert_int_equal(gait_scene_animation_count(scene), 2);
        gait_pack_destroy(pack);
        gait_scene_destroy(scene);
    }
}

static gait_status record(const gait_allocator *allocator, void *context) {
    const gait_skeleton *skeleton = gait_pack_skeleton(context);
    gait_scene *scene;
    gait_status status = gait_scene_create(allocator, &scene, &failure);
    for (int j = 0; j < STICK_NODES && status == GAIT_OK; j++)
        status = gait_scene_add_nodes(scene, NULL, &(int){gait_skeleton_joint_parent(skeleton, j)},
                                      gait_skeleton_joint_rest(skeleton, j), 1, &failure);
    if (status == GAIT_OK)
        status = gait_scene_add_skin(scene, &(int){STICK_HIPS}, NULL, 1, NULL, &failure);
    if (status == GAIT_OK)
        status = gait_record(scene, skeleton, "take", 1, 3, &(gait_performer){walk_the_arc, NULL},
                             NULL, &failure);
    gait_scene_destroy(scene);
    return status;
}

TEST(it_survives_no_memory) {
    gait_scene *scene = stick_figure();
    gait_pack *pack = pack_of(scene, (gait_dvec3){0, 1, 0});
    assert_survives_no_memory(record, pack);
    gait_pack_destroy(pack);
    gait_scene_destroy(scene);
}

RUN(CASE(the_hips_carry_the_travel_in_the_scene_s_own_space), CASE(it_survives_no_memory))

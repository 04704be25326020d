/* Features, tags and reports, against clips whose travel is known in closed form. */
#include "support/heap.h"
#include "support/matching.h"

#define WALK stick_clip_of(STICK_WALK)
#define ARC stick_clip_of(STICK_ARC)
#define STOP stick_clip_of(STICK_STOP)

#define assert_values(pose, feature, ...)                                                          \
    do {                                                                                           \
        const double expected[] = {__VA_ARGS__};                                                   \
        for (size_t i = 0; i < sizeof expected / sizeof *expected; i++)                            \
            assert_near(base_values(pose, feature)[i], expected[i], 5e-3);                         \
    } while (0)

static void begin_raw(void) {
    base_reset();
    next_base.smoothing = 0;
    next_base.hold_standing = 0;
    base_begin(WALK);
}

static void points_at(gait_feature_kind kind, double first, double second) {
    const double times[] = {first, second};
    next_feature.times = times;
    next_feature.time_count = 2;
    base_feature(kind, GAIT_NONE);
}

static void head_and_time(void *context, const gait_clip *clip, double time, const gait_pose *pose,
                          float *values) {
    values[0] = gait_pose_joint(pose, STICK_HEAD).translation.y * *(float *)context;
    values[1] = (float)(time / gait_clip_to(clip));
}

TEST(every_kind_of_feature_has_its_value_and_its_mirror_image) {
    float factor = 10;
    begin_raw();
    points_at(GAIT_FEATURE_TRAJECTORY_2D, -1, 0.5);
    points_at(GAIT_FEATURE_TRAJECTORY_3D, 1, 2);
    next_feature.axis = GAIT_AXIS_X;
    base_feature(GAIT_FEATURE_BONE_AXIS, STICK_LEFT_FOOT);
    for (gait_feature_kind kind = GAIT_FEATURE_MOMENTUM_2D; kind <= GAIT_FEATURE_BONE_HEIGHT;
         kind++)
        base_feature(kind, kind == GAIT_FEATURE_BONE_HEIGHT ? STICK_HEAD : STICK_LEFT_FOOT);
    next_feature.measure = head_and_time;
    next_feature.context = &factor;
    next_feature.value_count = 2;
    base_feature(GAIT_FEATURE_CUSTOM, GAIT_NONE);
    next_use.mirror = 1;
    base_add(ARC);
    base_finish();
    for (int side = 1; side >= -1; side -= 2) {
        int pose = base_pose(ARC, 0.5, side < 0);
        double s = sqrt(0.5);
        double speed = PI / 2;
        double lean = side * speed * speed * 0.025;
        double foot = speed * (1 - 0.1 * side);
        assert_values(pose, 0, side, -1, -side, 0, side * (1 - s), s, side * s, s);
        assert_values(pose, 1, side, 0, 1, side, 0, 2 * side, 0, 0, 0, -1);
        assert_values(pose, 2, 0.1);
        assert_values(pose, 3, lean, speed); /* the arc bends within the 0.05 s that are measured */
        assert_values(pose, 4, lean, 0, speed);
        assert_values(pose, 5, side * speed);
        assert_values(pose, 6, 0.1, 0, 0);
        assert_values(pose, 7, 0, 0, foot);
        assert_values(pose, 8, 0.1, 0, 0, 0, 0, foot);
        assert_values(pose, 9, 0, 0, 1);
        assert_values(pose, 10, 1.8);
        assert_values(pose, 11, 8, 0.5);
    }
    assert_int_equal(gait_database_feature_kind(base, 9), GAIT_FEATURE_BONE_FACING);
    assert_string_equal(gait_database_feature_name(base, 10), "Head height");
}

TEST(a_distance_is_measured_to_its_marker_and_the_host_can_ask_for_one) {
    begin_raw();
    next_feature.marker = "stop";
    next_feature.lead = 0.45;
    base_feature(GAIT_FEATURE_DISTANCE, GAIT_NONE);
    base_add(STOP);
    base_add(WALK);
    base_finish();
    assert_values(base_pose(STOP, 0.2, false), 0, 4 * 0.3 * 0.3);
    assert_values(base_pose(STOP, 0, false), 0, 0);
    assert_values(base_pose(WALK, 0.2, false), 0, 0);
    rig_matching();
    assert_fails(gait_character_set_feature(rig, 0, 0, &(double){1}, 2, &failure),
                 GAIT_ERROR_ARGUMENT, "takes 1");
    assert_ok(gait_character_set_feature(rig, 0, 0, &(double){0.36}, 1, &failure));
    rig_tick(0.01);
    assert_int_equal(rig_match(0).winner, base_pose(STOP, 0.2, false));
}

TEST(a_stop_that_has_ended_has_no_future_even_when_smoothed) {
    base_begin(STOP);
    base_add(STOP);
    base_finish();
    assert_values(base_pose(STOP, 0.9, false), 0, 0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0, 1);
}

TEST(trajectories_pass_the_ends_as_asked) {
    static const double behind[] = {-2, -1, -2, -1};
    static const double ahead[] = {2, 1, 2, 2};
    for (int variant = 0; variant < 4; variant++) {
        begin_raw();
        points_at(GAIT_FEATURE_TRAJECTORY_2D, -1, 1);
        next_use.loops = 0;
        next_use.ends = variant == 3 ? GAIT_ENDS_STOP : (gait_ends)variant;
        if (variant == 3) next_use.after = STOP;
        base_add(WALK);
        base_add(STOP);
        gait_database_report report = base_finish();
        assert_values(base_pose(WALK, 0.5, false), 0, 0, behind[variant], 0, 1, 0, ahead[variant]);
        assert_int_equal(report.searchable,
                         variant == GAIT_ENDS_SKIP ? 23 : 46); /* up to 0.75 s of each */
    }
}

TEST(rates_and_blends_are_clips_of_their_own) {
    begin_raw();
    const gait_clip *clips[] = {WALK, ARC};
    next_use.rate = 2;
    assert_ok(gait_database_add_blend_space(base, clips, (double[]){0, 0, 1, 0}, 2, 2, &next_use,
                                            &failure));
    base_feature(GAIT_FEATURE_MOMENTUM_TURN, GAIT_NONE);
    gait_database_report report = base_finish();
    assert_int_equal(report.poses, 3 * 16);
    assert_values(40, 0, PI / 2);
    assert_near(report.fastest, 4, 1e-3);
    assert_near(report.most_left, PI, 1e-3);
    assert_near(gait_database_coverage(base, 3, 5, 1, 2), 0.5, 1e-6);
    assert_near(gait_database_coverage(base, 0, 3, -9, 9), 0, 0);
    rig_matching();
    assert_ok(gait_character_set_feature(rig, 0, 0, &(double){PI / 2}, 1, &failure));
    assert_near(rig_run(1, 60).yaw, PI / 2, 1e-3);
}

TEST(sway_and_twist_stay_out_of_the_root_and_feet_stay_where_they_were) {
    base_of_hero(HERO_STOP, HERO_STOP);
    base_finish();
    rig_begin(RIG_PLAIN);
    assert_ok(gait_graph_add_picker(rig_graph, base, NULL, NULL, &failure));
    rig_finish();
    hero_plant plant;
    assert_true(hero_clip_plant(HERO_STOP, HERO_LEFT, 0, &plant));
    double first = NAN;
    for (int i = 1; i <= 132; i++) {
        rig_tick(1.0 / 60);
        gait_matrix m = gait_mover_matrix(gait_character_mover(rig));
        gait_dvec3 toe = hero_joint(rig_pose(), HERO_LEFT_TOE);
        double z = m.m[2] * toe.x + m.m[10] * toe.z + m.m[14];
        assert_true(fabsf(m.m[12]) < 0.01 && fabsf(m.m[8]) < DEGREES(2));
        if (i / 60.0 < plant.flat || i / 60.0 > plant.roll) continue;
        if (isnan(first)) first = z;
        assert_near(z, first, 0.001);
    }
    assert_false(isnan(first));
}

static gait_delta path_spiked(double time) {
    return (gait_delta){fabs(time - 1) < 0.01 ? 0.3 : 0, 0, 2 * time, 0};
}

/* A sprint that is braked at 20 g, as a foot is when it strikes, and then a long stand. */
static gait_delta path_braked(double time) {
    double braking = fmin(fmax(time - 0.3, 0), 0.05);
    return (gait_delta){0, 0, 10 * (fmin(time, 0.3) + braking) - 100 * braking * braking, 0};
}

TEST(the_sharp_end_of_a_run_is_no_glitch) {
    gait_scene *scene = stick_figure();
    gait_pack *pack;
    assert_ok(gait_scene_set_looping(scene, add_path(scene, "take", path_braked, 2),
                                     GAIT_LOOPING_NO, &failure));
    assert_ok(gait_pack_build(scene, NULL, NULL, &pack, &failure));
    base_reset();
    base_begin(gait_pack_clip(pack, 0));
    base_add(gait_pack_clip(pack, 0));
    assert_int_equal(base_finish().glitches, 0);
    base_reset();
    gait_pack_destroy(pack);
    gait_scene_destroy(scene);
}

TEST(a_spike_in_a_capture_is_excluded) {
    gait_scene *scene = stick_figure();
    gait_pack *pack;
    assert_ok(gait_scene_set_looping(scene, add_path(scene, "take", path_spiked, 2),
                                     GAIT_LOOPING_NO, &failure));
    assert_ok(gait_pack_build(scene, NULL, NULL, &pack, &failure));
    const gait_clip *take = gait_pack_clip(pack, 0);
    for (int keep = 0; keep < 2; keep++) {
        base_reset();
        next_base.keep_glitches = keep;
        base_begin(take);
        base_add(take);
        assert_int_equal(base_finish().glitches, !keep);
        assert_int_equal(gait_database_has_tag(base, base_pose(take, 1, false), "glitch"), !keep);
        assert_null(gait_database_tag(base, base_pose(take, 0.8, false), 0));
    }
    gait_pack_destroy(pack);
    gait_scene_destroy(scene);
}

/* Returns the bones' fraction of the weight: their mean cost, over all poses, for the mean pose. */
static double spread_of_bones(int bones) {
    base_of_hero(HERO_WALK, HERO_RUN);
    base_feature(GAIT_FEATURE_TRAJECTORY_2D, GAIT_NONE);
    for (int i = 0; i < bones; i++)
        base_feature(GAIT_FEATURE_BONE_VELOCITY, HERO_RIGHT_TOE_TIP - i);
    gait_database_report report = base_finish();
    rig_matching();
    double sum = 0;
    double values[3] = {0, 0, 0};
    for (int feature = 1; feature <= bones; feature++) {
        double mean[3] = {0, 0, 0};
        for (int pose = 0; pose < report.poses; pose++)
            for (int i = 0; i < 3 && gait_database_values(base, pose, feature, values); i++)
                mean[i] += values[i] / report.poses;
        assert_ok(gait_character_set_feature(rig, 0, feature, mean, 3, &failure));
    }
    rig_tick(0.01);
    for (int pose = 0; pose < report.poses; pose++)
        for (int feature = 1; feature <= bones; feature++)
            sum += gait_character_match_cost(rig, 0, pose, feature) / report.poses;
    return sum;
}

TEST(the_pose_has_the_same_weight_with_2_bones_and_with_20) {
    assert_near(spread_of_bones(2), 0.5, 0.02);
    assert_near(spread_of_bones(20), 0.5, 0.02);
}

TEST(cost_and_no_entry_tags_steer_the_search) {
    for (int variant = 0; variant < 3; variant++) {
        begin_raw();
        base_add(WALK);
        base_add(ARC);
        gait_tag tag;
        gait_tag_init(&tag, sizeof tag);
        tag.kind = variant == 1 ? GAIT_TAG_COST : GAIT_TAG_NO_ENTRY;
        tag.cost = 1000;
        if (variant > 0) assert_ok(gait_database_add_tag(base, WALK, &tag, &failure));
        base_finish();
        rig_matching();
        rig_stick(0, 0, 1);
        rig_run(1, 60);
        assert_string_equal(rig_playing(0), variant == 0 ? "walk" : "arc");
    }
    assert_string_equal(gait_database_tag(base, 0, 0), "no entry");
}

TEST(bad_input_is_refused_and_leaves_the_database_open) {
    begin_raw();
    assert_fails(gait_database_finish(base, &failure), GAIT_ERROR_ARGUMENT, "no clips");
    assert_fails(gait_database_add_clip(base, rig_hero(HERO_WALK), NULL, &failure),
                 GAIT_ERROR_ARGUMENT, "another skeleton");
    next_feature.kind = GAIT_FEATURE_BONE_HEIGHT;
    assert_fails(gait_database_add_feature(base, &next_feature, &failure), GAIT_ERROR_ARGUMENT,
                 "joint");
    assert_fails(gait_graph_add_matching(rig_graph, base, NULL, NULL, &failure),
                 GAIT_ERROR_ARGUMENT, "finished");
    base_add(WALK);
    base_tag(WALK, GAIT_TAG_DO_NOT_USE, NULL, 0, 1);
    assert_fails(gait_database_finish(base, &failure), GAIT_ERROR_DATA, "can be searched");
    base_add(ARC);
    base_finish();
    assert_fails(gait_database_add_clip(base, ARC, NULL, &failure), GAIT_ERROR_ARGUMENT,
                 "is finished");
}

static gait_status build(const gait_allocator *allocator, void *context) {
    (void)context;
    gait_database *made;
    gait_database_clip_options use;
    gait_tag tag;
    gait_database_clip_options_init(&use, sizeof use);
    gait_tag_init(&tag, sizeof tag);
    use.mirror = 1;
    tag.kind = GAIT_TAG_TRAIT;
    tag.name = "tired";
    gait_status status =
        gait_database_create(gait_clip_skeleton(WALK), NULL, allocator, &made, &failure);
    if (status == GAIT_OK) status = gait_database_add_clip(made, STOP, &use, &failure);
    if (status == GAIT_OK) status = gait_database_add_tag(made, STOP, &tag, &failure);
    if (status == GAIT_OK)
        status = gait_database_add_blend_space(made, (const gait_clip *[]){WALK, ARC},
                                               (double[]){0, 0, 1, 1}, 2, 2, NULL, &failure);
    if (status == GAIT_OK) status = gait_database_add_feature(made, NULL, &failure);
    if (status == GAIT_OK) status = gait_database_finish(made, &failure);
    gait_database_destroy(made);
    return status;
}

TEST(it_survives_no_memory) {
    assert_survives_no_memory(build, NULL);
}

RUN(CASE(every_kind_of_feature_has_its_value_and_its_mirror_image),
    CASE(a_distance_is_measured_to_its_marker_and_the_host_can_ask_for_one),
    CASE(a_stop_that_has_ended_has_no_future_even_when_smoothed),
    CASE(trajectories_pass_the_ends_as_asked), CASE(rates_and_blends_are_clips_of_their_own),
    CASE(sway_and_twist_stay_out_of_the_root_and_feet_stay_where_they_were),
    CASE(the_sharp_end_of_a_run_is_no_glitch), CASE(a_spike_in_a_capture_is_excluded),
    CASE(the_pose_has_the_same_weight_with_2_bones_and_with_20),
    CASE(cost_and_no_entry_tags_steer_the_search),
    CASE(bad_input_is_refused_and_leaves_the_database_open), CASE(it_survives_no_memory))

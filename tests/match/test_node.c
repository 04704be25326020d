/* The motion matching node, on the demo character. */
#include "support/heap.h"
#include "support/matching.h"

#include <stdlib.h>

static const double DT = 1.0 / 60;

static void start(hero_clip first, hero_clip last, double speed) {
    if (first != HERO_CLIPS) {
        base_of_hero(first, last);
        base_finish();
    }
    rig_matching();
    gait_trajectory_options options;
    gait_trajectory_options_init(&options, sizeof options);
    options.speed = speed;
    assert_ok(gait_trajectory_configure(gait_character_trajectory(rig, 0), &options, &failure));
}

static gait_dvec3 position(void) {
    return gait_mover_place(gait_character_mover(rig)).position;
}

TEST(it_stands_walks_runs_and_stops_as_the_stick_says) {
    start(HERO_IDLE, HERO_PLANT, 4);
    assert_delta(rig_run(1, 60), 0, 0, 0);
    assert_string_equal(rig_playing(0), "idle");
    rig_stick(0, 0, 0.35);
    rig_run(3, 180);
    assert_near(rig_run(1, 60).z, 1.4, 0.1);
    rig_stick(0, 0, 1);
    rig_run(2, 120);
    assert_string_equal(rig_playing(0), "run");
    assert_near(rig_run(1, 60).z, 4, 0.1);
    rig_stick(0, 0, 0);
    rig_run(4, 240);
    assert_same_delta(rig_run(1, 60), ((gait_delta){0}), 0.02);
}

TEST(it_turns_to_any_direction_at_any_frame_rate) {
    for (int rate = 30; rate <= 144; rate += 57)
        for (int degrees = -150; degrees <= 180; degrees += 110) {
            start(HERO_IDLE, HERO_PLANT, 1.4);
            rig_stick(0, sin(DEGREES(degrees)), cos(DEGREES(degrees)));
            rig_run(6, 6 * rate);
            gait_dvec3 from = position();
            rig_run(1, rate);
            assert_near(position().x - from.x, 1.4 * sin(DEGREES(degrees)), 0.15);
            assert_near(position().z - from.z, 1.4 * cos(DEGREES(degrees)), 0.15);
        }
}

TEST(cycles_with_no_transitions_do_not_keep_it_from_the_input) {
    base_reset();
    next_base.balance = 0.1;
    base_of_hero(HERO_IDLE, HERO_RUN);
    base_finish();
    start(HERO_CLIPS, 0, GAIT_AUTO);
    static const double sticks[] = {0.35, 1, 0.3, 0};
    static const char *const clips[] = {"walk", "run", "walk", "idle"};
    for (int i = 0; i < 4; i++) {
        rig_stick(0, 0, sticks[i]);
        rig_run(1.5, 90);
        assert_string_equal(rig_playing(0), clips[i]);
    }
}

TEST(three_cycles_leave_a_stand_in_any_direction) {
    for (int degrees = 90; degrees <= 270; degrees += 45) {
        start(HERO_IDLE, HERO_RUN, 1.4);
        rig_run(1, 60);
        rig_stick(0, sin(DEGREES(degrees)), cos(DEGREES(degrees)));
        rig_run(5, 300);
        gait_dvec3 from = position();
        rig_run(1, 60);
        assert_near(position().x - from.x, 1.4 * sin(DEGREES(degrees)), 0.15);
        assert_near(position().z - from.z, 1.4 * cos(DEGREES(degrees)), 0.15);
    }
}

TEST(strafing_keeps_the_facing) {
    start(HERO_IDLE, HERO_ARC_RIGHT, 0.7);
    assert_ok(gait_trajectory_set_facing(gait_character_trajectory(rig, 0), (gait_dvec3){0, 0, 1},
                                         &failure));
    rig_stick(0, 1, 0);
    rig_run(3, 180);
    assert_string_equal(rig_playing(0), "strafe_left");
    assert_same_delta(rig_run(0.8, 48), ((gait_delta){0.56, 0, 0, 0}), 0.05);
}

TEST(error_warping_steers_a_straight_walk_within_its_limits) {
    base_of_hero(HERO_WALK, HERO_WALK);
    base_finish();
    start(HERO_CLIPS, 0, 1.6);
    rig_stick(0, 0, 1);
    rig_run(2, 120);
    assert_near(rig_match(0).rate, 1.6 / 1.4, 0.02);
    rig_stick(0, sin(DEGREES(25)), cos(DEGREES(25)));
    double yaw = 0;
    for (int i = 0; i < 180; i++) {
        double yaw_step = rig_tick(DT).yaw;
        assert_true(yaw_step < DEGREES(60 * 1.2 + 10) * DT); /* the walk's own twist is the 10 */
        yaw += yaw_step;
    }
    assert_near(yaw, DEGREES(25), DEGREES(2));
    next_matching.warp_rate = 0;
    next_matching.warp_pace = 1;
    start(HERO_CLIPS, 0, 1.6);
    rig_stick(0, 0, 1);
    rig_run(2, 120);
    rig_stick(0, 0.3, 1);
    assert_same_delta(rig_run(1, 60), ((gait_delta){0, 0, 1.4, 0}), 0.03);
}

TEST(without_an_idle_a_released_stick_holds_a_standing_pose) {
    base_of_hero(HERO_WALK, HERO_WALK);
    base_add(rig_hero(HERO_STOP));
    assert_int_equal(base_finish().holds, 1);
    start(HERO_CLIPS, 0, 1.4);
    rig_stick(0, 0, 1);
    rig_run(2, 120);
    rig_stick(0, 0, 0);
    rig_run(4, 240);
    uint32_t jumps = rig_match(0).jumps;
    assert_delta(rig_run(5, 300), 0, 0, 0);
    assert_int_equal(rig_match(0).jumps, jumps);
    gait_dvec3 left = hero_joint(rig_pose(), HERO_LEFT_TOE);
    gait_dvec3 right = hero_joint(rig_pose(), HERO_RIGHT_TOE);
    assert_near(left.y, right.y, 0.002);
    assert_near(left.z, right.z, 0.05);
}

TEST(searches_come_by_the_interval_by_force_and_not_within_tolerance) {
    base_of_hero(HERO_WALK, HERO_RUN);
    base_finish();
    next_matching.position_tolerance = 0;
    next_matching.interval = 0.25;
    start(HERO_CLIPS, 0, 1.4);
    uint32_t at_first = rig_match(0).searches;
    rig_stick(0, 0, 1);
    rig_run(5, 300);
    assert_int_equal(rig_match(0).searches - at_first, 20);
    start(HERO_CLIPS, 0, 1.4);
    rig_stick(0, 0, 1);
    rig_run(3, 180);
    gait_match before = rig_match(0);
    rig_run(2, 120);
    assert_int_equal(rig_match(0).searches, before.searches);
    assert_ok(gait_character_force_search(rig, 0, &failure));
    rig_tick(DT);
    assert_int_equal(rig_match(0).searches, before.searches + 1);
}

TEST(favour_keeps_the_playing_clip) {
    base_of_hero(HERO_WALK, HERO_WALK);
    base_add(rig_hero(HERO_ARC_LEFT));
    base_finish();
    for (int favour = 0; favour < 2; favour++) {
        next_matching.favour = favour;
        next_matching.warp_rate = 0;
        start(HERO_CLIPS, 0, 1.4);
        rig_stick(0, 0, 1);
        rig_run(2, 120);
        rig_stick(0, 0.45, 1);
        rig_run(0.2, 12);
        assert_string_equal(rig_playing(0), favour == 0 ? "walk" : "arc_left");
    }
}

TEST(a_jump_on_the_spot_is_no_idle) {
    base_of_hero(HERO_WALK, HERO_WALK);
    gait_scene *scene;
    gait_pack *pack;
    assert_ok(hero_create(NULL, &scene, &failure));
    assert_ok(gait_pack_create(scene, NULL, NULL, &pack, &failure));
    gait_extract_options extract;
    gait_build_options build;
    gait_extract_options_init(&extract, sizeof extract);
    gait_build_options_init(&build, sizeof build);
    extract.source = GAIT_SOURCE_ROOT;
    build.extract = &extract;
    assert_ok(gait_pack_add_clip(pack, scene, HERO_IN_PLACE + HERO_JUMP, &build, NULL, &failure));
    base_add(gait_pack_clip(pack, 0));
    assert_int_equal(base_finish().holds, 1);
    start(HERO_CLIPS, 0, 1.4);
    for (int i = 0; i < 300; i++) {
        rig_tick(DT);
        assert_true(hero_joint(rig_pose(), HERO_LEFT_TOE).y < 0.05);
    }
    gait_pack_destroy(pack);
    gait_scene_destroy(scene);
}

/* Each point keeps a fraction of its error, equal to its time over the farthest point's. */
TEST(input_blending_takes_the_near_future_from_the_clip) {
    static const double times[] = {1.0 / 3, 1};
    double costs[2];
    base_reset();
    next_base.hold_standing = 0;
    base_begin(stick_clip_of(STICK_WALK));
    base_add(stick_clip_of(STICK_WALK));
    next_feature.times = times;
    next_feature.time_count = 2;
    base_feature(GAIT_FEATURE_TRAJECTORY_2D, GAIT_NONE);
    base_finish();
    for (int blend = 0; blend < 2; blend++) {
        next_matching.input_blend = blend;
        next_matching.warp_pace = 1;
        start(HERO_CLIPS, 0, 0);
        rig_run(1, 60);
        costs[blend] = gait_character_match_cost(rig, 0, 0, 0);
    }
    assert_near(costs[1] / costs[0], (1.0 / 9 + 1) / 2, 1e-3);
}

TEST(excluded_poses_are_never_played_and_traits_choose_the_set) {
    base_of_hero(HERO_IDLE, HERO_RUN);
    base_tag(rig_hero(HERO_WALK), GAIT_TAG_DO_NOT_USE, "limp", 0.6, 0.7);
    base_tag(rig_hero(HERO_RUN), GAIT_TAG_TRAIT, "hurry", 0, 9);
    base_tag(rig_hero(HERO_RUN), GAIT_TAG_TRAIT, "armed", 0, 9);
    base_finish();
    start(HERO_CLIPS, 0, 4);
    rig_stick(0, 0, 1);
    for (int i = 0; i < 300; i++) {
        rig_tick(DT);
        assert_false(gait_database_has_tag(base, rig_match(0).pose, "limp"));
        assert_string_not_equal(rig_playing(0), "run");
    }
    const char *traits[] = {"hurry", "armed", "sneak"};
    assert_fails(gait_character_set_traits(rig, 0, traits, 3, &failure), GAIT_ERROR_NOT_FOUND,
                 "\"sneak\"");
    assert_fails(gait_character_set_traits(rig, 0, traits, 1, &failure), GAIT_ERROR_NOT_FOUND,
                 "just \"hurry\"");
    assert_ok(gait_character_set_traits(rig, 0, traits, 2, &failure));
    rig_tick(DT);
    assert_string_equal(rig_playing(0), "run");
}

TEST(the_costs_of_features_say_why_a_pose_won) {
    base_of_hero(HERO_IDLE, HERO_PLANT);
    gait_database_report report = base_finish();
    start(HERO_CLIPS, 0, 1.4);
    rig_stick(0, 1, 1);
    rig_run(0.5, 30);
    assert_ok(gait_character_force_search(rig, 0, &failure));
    rig_tick(DT);
    double won = 0;
    double lost = 0;
    for (int i = 0; i < report.features; i++) {
        won += gait_character_match_cost(rig, 0, rig_match(0).winner, i);
        lost += gait_character_match_cost(rig, 0, base_pose(rig_hero(HERO_RUN), 0, false), i);
    }
    assert_true(won > 0 && lost > won);
    assert_near(won, rig_match(0).cost, 1e-5);
    assert_string_equal(gait_database_feature_name(base, 0), "trajectory");
}

TEST(a_snapshot_lets_it_take_over_from_a_player_in_step) {
    base_of_hero(HERO_WALK, HERO_WALK);
    base_finish();
    for (int ticks = 70; ticks < 120; ticks += 13) {
        rig_begin(RIG_PLAIN);
        int top = rig_switch(GAIT_NONE);
        int matching;
        rig_clip(top, rig_hero(HERO_WALK));
        assert_ok(gait_graph_add_matching(rig_graph, base, NULL, &matching, &failure));
        assert_ok(gait_graph_attach(rig_graph, top, matching, NULL, &failure));
        rig_finish();
        rig_stick(matching, 0, 1);
        for (int i = 0; i < ticks; i++) {
            rig_tick(DT);
            assert_ok(gait_character_set_pose_snapshot(rig, matching, rig_pose(), &failure));
        }
        assert_ok(gait_character_play(rig, matching, 0.2, &failure));
        rig_tick(DT);
        double time;
        gait_database_pose(base, rig_match(matching).winner, &time, NULL);
        assert_near(time, (ticks - 60) * DT, 0.04);
    }
}

TEST(a_small_snapshot_holds_a_whole_path_and_the_past) {
    gait_dvec3 path[GAIT_MAX_WAYPOINTS];
    char saved[1536];
    for (int i = 0; i < GAIT_MAX_WAYPOINTS; i++)
        path[i] = (gait_dvec3){0.01 * i * i, 0, 0.7 * i};
    base_of_hero(HERO_IDLE, HERO_PLANT);
    base_finish();
    start(HERO_CLIPS, 0, 2);
    gait_trajectory *trajectory = gait_character_trajectory(rig, 0);
    gait_mover *mover = gait_character_mover(rig);
    assert_ok(gait_trajectory_set_path(trajectory, path, GAIT_MAX_WAYPOINTS, &failure));
    rig_run(2, 100);
    gait_delta before[] = {gait_trajectory_at(trajectory, mover, -1.5),
                           gait_trajectory_at(trajectory, mover, 100)};
    assert_true(before[0].z < -1 && before[1].z > 10);
    size_t size = gait_character_block_size(rig, GAIT_BLOCK_STATE);
    assert_true(size <= sizeof saved);
    memcpy(saved, gait_character_block(rig, GAIT_BLOCK_STATE), size);
    rig_stick(0, 1, 0);
    rig_run(2, 100);
    assert_ok(gait_character_restore(rig, GAIT_BLOCK_STATE, saved, size, &failure));
    gait_delta after[] = {gait_trajectory_at(trajectory, mover, -1.5),
                          gait_trajectory_at(trajectory, mover, 100)};
    assert_memory_equal(before, after, sizeof before);
}

TEST(a_copy_of_its_state_replays_bit_for_bit_with_or_without_poses) {
    start(HERO_IDLE, HERO_PLANT, 2);
    rig_stick(0, 1, 0.2);
    rig_run(0.7, 42);
    rig_stick(0, -1, 0);
    size_t size = gait_character_block_size(rig, GAIT_BLOCK_STATE);
    char *saved = malloc(2 * size);
    memcpy(saved, gait_character_block(rig, GAIT_BLOCK_STATE), size);
    rig_run(2, 120);
    memcpy(saved + size, gait_character_block(rig, GAIT_BLOCK_STATE), size);
    assert_ok(gait_character_restore(rig, GAIT_BLOCK_STATE, saved, size, &failure));
    for (int i = 0; i < 120; i++) {
        rig_tick(2.0 / 120);
        rig_pose();
    }
    assert_memory_equal(saved + size, gait_character_block(rig, GAIT_BLOCK_STATE), size);
    free(saved);
}

TEST(with_locking_a_planted_foot_moves_under_a_millimetre_across_a_jump) {
    const gait_clip *walk = rig_hero(HERO_WALK);
    gait_legs *legs;
    int lock;
    int checked = 0;
    base_of_hero(HERO_IDLE, HERO_PLANT);
    base_finish();
    assert_ok(gait_legs_create(gait_clip_skeleton(walk), &walk, 1, NULL, NULL, &legs, &failure));
    assert_ok(gait_graph_add_matching(rig_graph, base, NULL, NULL, &failure));
    assert_ok(gait_graph_add_foot_lock(rig_graph, legs, &lock, &failure));
    rig_finish();
    gait_matrix models[2][HERO_NODES + 1]; /* and the mesh */
    for (int i = 0; i < 1800; i++) {
        uint32_t jumps = rig_match(0).jumps;
        uint32_t held = gait_locks_locked(gait_character_locks(rig, lock));
        rig_stick(0, 0.35 * sin(i / 40.0), 0.35 * cos(i / 70.0));
        rig_tick(DT);
        gait_matrix actor = gait_mover_matrix(gait_character_mover(rig));
        assert_ok(gait_pose_matrices(rig_pose(), &actor, models[i % 2], sizeof actor, &failure));
        held &= gait_locks_locked(gait_character_locks(rig, lock));
        for (int leg = 0; leg < 2 && rig_match(0).jumps > jumps; leg++) {
            const float *ankle = models[i % 2][gait_legs_foot(legs, leg)].m;
            bool in_reach = hypotf(ankle[12] - actor.m[12], ankle[14] - actor.m[14]) < 0.55;
            if (!(held >> leg & 1) || !in_reach) continue;
            double least = INFINITY; /* it may roll, over its heel or its toes */
            for (int j = gait_legs_foot(legs, leg); gait_legs_find(legs, j) == leg; j++)
                least = fmin(least, hypotf(models[0][j].m[12] - models[1][j].m[12],
                                           models[0][j].m[14] - models[1][j].m[14]));
            assert_near(least, 0, 0.001);
            checked++;
        }
    }
    assert_true(checked > 20);
    rig_begin(RIG_PLAIN);
    gait_legs_destroy(legs);
}

TEST(odd_ticks_and_distant_targets_give_finite_motion) {
    start(HERO_IDLE, HERO_JUMP, 1e9);
    static const double steps[] = {0, 1e-9, 0.5, -0.3, 100, DT};
    rig_stick(0, 1, 0);
    for (int i = 0; i < 60; i++) {
        gait_delta delta = rig_tick(steps[i % 6]);
        assert_true(isfinite(delta.x + delta.z + delta.yaw + hero_joint(rig_pose(), HERO_HEAD).y));
    }
    assert_null(gait_character_trajectory(rig, 1));
    next_matching.favour = 2;
    rig_begin(RIG_PLAIN);
    assert_fails(gait_graph_add_matching(rig_graph, base, &next_matching, NULL, &failure),
                 GAIT_ERROR_ARGUMENT, "favour");
}

static gait_status play(const gait_allocator *allocator, void *context) {
    gait_graph *graph = NULL;
    gait_status status = gait_graph_create(NULL, allocator, &graph, &failure);
    if (status == GAIT_OK) status = gait_graph_add_matching(graph, context, NULL, NULL, &failure);
    if (status == GAIT_OK) status = gait_graph_finish(graph, 0, &failure);
    gait_graph_destroy(graph);
    return status;
}

TEST(it_survives_no_memory) {
    base_of_hero(HERO_WALK, HERO_RUN);
    base_finish();
    assert_survives_no_memory(play, base);
}

RUN(CASE(it_stands_walks_runs_and_stops_as_the_stick_says),
    CASE(it_turns_to_any_direction_at_any_frame_rate),
    CASE(cycles_with_no_transitions_do_not_keep_it_from_the_input),
    CASE(three_cycles_leave_a_stand_in_any_direction), CASE(strafing_keeps_the_facing),
    CASE(error_warping_steers_a_straight_walk_within_its_limits),
    CASE(without_an_idle_a_released_stick_holds_a_standing_pose),
    CASE(searches_come_by_the_interval_by_force_and_not_within_tolerance),
    CASE(favour_keeps_the_playing_clip), CASE(a_jump_on_the_spot_is_no_idle),
    CASE(input_blending_takes_the_near_future_from_the_clip),
    CASE(excluded_poses_are_never_played_and_traits_choose_the_set),
    CASE(the_costs_of_features_say_why_a_pose_won),
    CASE(a_snapshot_lets_it_take_over_from_a_player_in_step),
    CASE(a_small_snapshot_holds_a_whole_path_and_the_past),
    CASE(a_copy_of_its_state_replays_bit_for_bit_with_or_without_poses),
    CASE(with_locking_a_planted_foot_moves_under_a_millimetre_across_a_jump),
    CASE(odd_ticks_and_distant_targets_give_finite_motion), CASE(it_survives_no_memory))

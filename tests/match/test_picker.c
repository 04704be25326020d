/* Pose, multi-pose and transition matching. */
#include "support/matching.h"

static const double DT = 1.0 / 60;

enum { TOP, PLAYER, PICKER };

static gait_picker_options options;
static gait_pick wanted;

/* The demo character walks for some ticks, and then switches to a picker. */
static void walk_then_pick(int ticks) {
    rig_begin(RIG_PLAIN);
    rig_clip(rig_switch(GAIT_NONE), rig_hero(HERO_WALK));
    assert_ok(gait_graph_add_picker(rig_graph, base, &options, NULL, &failure));
    assert_ok(gait_graph_attach(rig_graph, TOP, PICKER, NULL, &failure));
    rig_finish();
    for (int i = 0; i < ticks; i++) {
        rig_tick(DT);
        assert_ok(gait_character_set_pose_snapshot(rig, PICKER, rig_pose(), &failure));
    }
    assert_ok(gait_character_set_pick(rig, PICKER, &wanted, &failure));
    assert_ok(gait_character_play(rig, PICKER, 0, &failure));
    rig_tick(DT);
}

static void reset(void) {
    gait_picker_options_init(&options, sizeof options);
    gait_pick_init(&wanted, sizeof wanted);
}

static double time_of(int pose, bool *mirrored) {
    double time;
    gait_database_pose(base, pose, &time, mirrored);
    return time;
}

TEST(pose_matching_starts_in_step_within_its_window_and_searches_once) {
    reset();
    base_of_hero(HERO_ARC_LEFT, HERO_ARC_LEFT);
    base_finish();
    walk_then_pick(42);
    assert_near(time_of(rig_match(PICKER).winner, NULL), 0.7, 0.04);
    rig_run(2, 120);
    assert_int_equal(rig_match(PICKER).searches, 1);
    options.window = 0.3;
    walk_then_pick(24);
    assert_near(time_of(rig_match(PICKER).winner, NULL), 0.3, 0.04);
}

TEST(multi_pose_matching_takes_the_nearest_clip) {
    reset();
    base_of_hero(HERO_IDLE, HERO_STRAFE_RIGHT);
    base_finish();
    walk_then_pick(20);
    assert_string_equal(rig_playing(PICKER), "walk");
}

/* The stop walks on from the left foot's plant, and has 1.54 m to go from its start. */
TEST(with_a_distance_it_picks_the_stop_on_the_right_foot_and_plays_by_distance) {
    reset();
    base_begin(rig_hero(HERO_STOP));
    next_use.mirror = 1;
    base_add(rig_hero(HERO_STOP));
    base_finish();
    options.marker = "stop";
    for (int half = 0; half < 2; half++) {
        bool mirrored;
        wanted.distance = 1.54 - 1.4 * 0.2;
        walk_then_pick(11 + 30 * half);
        assert_near(time_of(rig_match(PICKER).pose, &mirrored), 0.2, 0.04);
        assert_int_equal(mirrored, half);
        double gone = 0;
        for (int i = 0; i < 60; i++) {
            wanted.distance -= 0.01;
            assert_ok(gait_character_set_pick(rig, PICKER, &wanted, &failure));
            gone += rig_tick(DT).z;
        }
        assert_near(gone, 0.6, 0.01);
        wanted.distance = 0;
        assert_ok(gait_character_set_pick(rig, PICKER, &wanted, &failure));
        rig_run(3, 180);
        assert_near(time_of(rig_match(PICKER).pose, NULL), 2.2, 1e-6);
    }
    options.marker = "somersault";
    rig_begin(RIG_PLAIN);
    assert_fails(gait_graph_add_picker(rig_graph, base, &options, NULL, &failure),
                 GAIT_ERROR_NOT_FOUND, "somersault");
}

TEST(transition_matching_goes_by_directions_first_or_by_the_sum) {
    reset();
    base_of_hero(HERO_WALK, HERO_ARC_RIGHT);
    next_use.entry = (gait_dvec3){0, 0, 1};
    next_use.exit = (gait_dvec3){0, 0, -1};
    base_add(rig_hero(HERO_PLANT));
    base_finish();
    static const struct {
        gait_dvec3 entry, exit;
        const char *clip;
    } cases[] = {{{0, 0, 1}, {0, 0, 1}, "walk"},
                 {{0, 0, 1}, {-1, 0, 2}, "arc_right"},
                 {{0, 0, 1}, {0, 0, -1}, "plant"},
                 {{0, 0, -1}, {0, 0, -1}, "walk_back"},
                 {{0, 0, 0}, {1, 0, 0}, "strafe_left"}};
    for (int i = 0; i < 5; i++) {
        wanted.entry = cases[i].entry;
        wanted.exit = cases[i].exit;
        walk_then_pick(20);
        assert_string_equal(rig_playing(PICKER), cases[i].clip);
    }
    options.sum_costs = 1;
    options.exit_weight = 0.001;
    walk_then_pick(20);
    assert_string_not_equal(rig_playing(PICKER), "strafe_left");
}

RUN(CASE(pose_matching_starts_in_step_within_its_window_and_searches_once),
    CASE(multi_pose_matching_takes_the_nearest_clip),
    CASE(with_a_distance_it_picks_the_stop_on_the_right_foot_and_plays_by_distance),
    CASE(transition_matching_goes_by_directions_first_or_by_the_sum))

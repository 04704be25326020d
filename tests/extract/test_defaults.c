/* What an analysis extracts with no options: a capture's start, turns, climbs and curved paths. */
#include "hero.h"
#include "support/analysis.h"
#include "support/walker.h"

/* The arc, captured 3 m and 5 m from the origin by a performer who faced 130 degrees round. */
static gait_delta captured_arc(double time) {
    return gait_delta_then((gait_delta){3, 0, 5, DEGREES(130)}, path_arc(time));
}

TEST(a_capture_gets_its_root_under_the_body) {
    gait_scene *scene = stick_figure();
    int in_place = assert_lossless(scene, add_path(scene, "arc", captured_arc, 1), STICK_HIPS);
    assert_place(world_place(scene, in_place, STICK_HIPS, 0.5), 0, 1, 0, 1e-4);
    assert_near(analysed.path_length, PI / 2, 1e-3);
    int root;
    assert_ok(gait_bake_root_bone(scene, NULL, 0, NULL, &root, &failure));
    gait_dvec3 hips = world_place(scene, 0, STICK_HIPS, 0.7);
    assert_place(world_place(scene, 0, root, 0.7), hips.x, 0, hips.z, 1e-3);
    gait_scene_destroy(scene);
}

static gait_delta captured_walk(double time) {
    return gait_delta_then((gait_delta){-4, 0, 2, DEGREES(-100)}, path_walk(time));
}

TEST(a_capture_faces_as_its_rig_does_unless_told_to_stay) {
    gait_scene *scene = stick_figure();
    int baked;
    int walk = add_path(scene, "walk", captured_walk, 1);
    assert_ok(gait_bake(scene, analyse(scene, walk), NULL, &baked, &failure));
    assert_place(analysed.cycle_offset, 0, 0, 2, 1e-4);
    assert_near(world_worst_gap(scene, walk, baked, NULL, 0, 1), 0, 0);
    next_options()->center = 0;
    int in_place = assert_lossless(scene, walk, STICK_HIPS);
    assert_place(world_place(scene, in_place, STICK_HIPS, 0.5), -4, 1, 2, 1e-4);
    gait_scene_destroy(scene);
}

static gait_delta captured_idle(double time) {
    return (gait_delta){2, 0, 0.01 * sin(2 * PI * time), 0};
}

TEST(a_capture_that_stands_is_put_over_its_root_bone_too) {
    gait_scene *scene = stick_figure();
    add_path(scene, "idle", captured_idle, 1);
    assert_ok(gait_bake_root_bone(scene, NULL, 0, NULL, NULL, &failure));
    assert_place(world_place(scene, 0, STICK_HIPS, 0.25), 0, 1, 0.01, 1e-4);
    gait_scene_destroy(scene);
}

/* The body is turned 40 degrees into a direction of travel that is 60 degrees off its rig's front.
 */
static gait_delta angled_strafe(double time) {
    return (gait_delta){2 * time * sin(DEGREES(60)), 0, 2 * time * cos(DEGREES(60)), DEGREES(40)};
}

TEST(a_clip_made_at_the_origin_keeps_its_axes) {
    gait_scene *scene = stick_figure();
    assert_lossless(scene, add_path(scene, "strafe", angled_strafe, 1), STICK_HIPS);
    assert_place(analysed.travel_direction, sin(DEGREES(60)), 0, cos(DEGREES(60)), 1e-5);
    gait_scene_destroy(scene);
}

static gait_delta strafe_with_hips_turned(double time) {
    return (gait_delta){2 * time, 0, 0, DEGREES(70)};
}

TEST(a_compiled_strafe_keeps_its_axes_though_its_hips_turn_into_it) {
    gait_scene *scene = stick_figure();
    add_path(scene, "strafe", strafe_with_hips_turned, 1);
    gait_pack *pack;
    assert_ok(gait_pack_build(scene, NULL, NULL, &pack, &failure));
    assert_delta(gait_motion_delta(gait_clip_motion(gait_pack_clip(pack, 0)), 0, 1), 2, 0, 0);
    gait_pack_destroy(pack);
    gait_scene_destroy(scene);
}

TEST(the_feet_of_the_demo_character_show_its_turns_and_no_others) {
    gait_scene *scene;
    assert_ok(hero_create(NULL, &scene, &failure));
    for (int clip = HERO_WALK; clip < HERO_JUMP; clip++) {
        gait_delta end = hero_path(clip, hero_clip_facts(clip).duration);
        analyse(scene, HERO_IN_PLACE + clip);
        assert_near(analysed.cycle_rotation, end.yaw, end.yaw == 0 ? 0 : DEGREES(1));
        assert_place(analysed.cycle_offset, end.x, 0, end.z, 0.06);
        assert_null(analysed.notice);
    }
    gait_scene_destroy(scene);
}

static gait_delta side_step(double time) {
    return (gait_delta){0.3 * time, 0, 0, 0};
}

/* Four legs with a wheelbase of 0.8 and a head in front, whose feet are swung by `bend` about the
 * hips, as a bent spine swings them. */
static void analyse_bent_side_step(double bend) {
    walker how = walker_on(side_step);
    how.legs = 4;
    gait_scene *scene = walker_scene(&how);
    gait_scene *bent;
    assert_ok(gait_scene_create(NULL, &bent, &failure));
    assert_ok(gait_scene_add_animation(bent, "turn", NULL, &failure));
    for (int node = 0; node < gait_scene_node_count(scene); node++) {
        gait_transform rest = *gait_scene_node_rest(scene, node);
        int parent = gait_scene_node_parent(scene, node);
        bool is_foot = node >= WALKER_FEET && parent == WALKER_HIPS;
        float apart = is_foot ? rest.translation.z : 0;
        rest.translation.z += node == WALKER_HEAD ? 0.8F : apart;
        assert_ok(gait_scene_add_nodes(bent, NULL, &parent, &rest, 1, &failure));
        if (!is_foot) continue;
        float times[61];
        gait_vec3 positions[61];
        for (int i = 0; i <= 60; i++) {
            times[i] = (float)i / 60;
            gait_vec3 at = world_local(scene, 0, node, times[i]).translation;
            gait_dvec3 swung =
                world_carry((gait_delta){0, 0, 0, bend}, (gait_dvec3){at.x, at.y, at.z + apart});
            positions[i] = (gait_vec3){(float)swung.x, (float)swung.y, (float)swung.z};
        }
        set_keys(bent, 0, node, GAIT_PROPERTY_TRANSLATION, GAIT_INTERPOLATION_LINEAR, times,
                 &positions->x, 61);
    }
    key_path(bent, 0, WALKER_HIPS, path_idle, 1);
    analyse(bent, 0);
    gait_scene_destroy(scene);
    gait_scene_destroy(bent);
}

TEST(four_legs_that_step_into_a_bent_spine_turn) {
    analyse_bent_side_step(DEGREES(30));
    assert_near(analysed.cycle_rotation, 0.3 / 0.8, 0.03);
    analyse_bent_side_step(0);
    assert_near(analysed.cycle_rotation, 0, 0);
    assert_near(analysed.cycle_distance, 0.3, 0.01);
}

/* Stands, and gains 2 m/s evenly over 4 s. */
static gait_delta setting_off(double time) {
    double moving = fmax(time, 0);
    return (gait_delta){0, 0, moving * moving / 4, 0};
}

static gait_delta surge(double time) {
    return (gait_delta){0, 0, setting_off(time).z - time, 0};
}

TEST(a_start_with_its_mean_velocity_taken_out_travels_by_its_feet) {
    walker how = walker_on(setting_off);
    how.seconds = 4;
    how.period = 0.8;
    gait_scene *scene = walker_scene(&how);
    key_path(scene, 0, WALKER_HIPS, surge, 4);
    int in_place;
    const gait_analysis *analysis = analyse(scene, 0);
    assert_int_equal(analysed.source, GAIT_SOURCE_CONTACTS);
    assert_place(analysed.cycle_offset, 0, 0, 4, 0.08);
    assert_place(gait_analysis_offset(analysis, 2), 0, 0, 1, 0.05);
    assert_ok(gait_extract(scene, analysis, NULL, &in_place, &failure));
    assert_place(world_place(scene, in_place, WALKER_HIPS, 2), 0, 1, 0, 1e-3);
    gait_scene_destroy(scene);
}

/* Its head dips below its hips midway, as in a roll. */
static gait_delta ducking(double time) {
    return (gait_delta){0, -1.2 * fmax(1 - fabs(time - 2), 0), 0, 0};
}

TEST(a_roll_in_place_keeps_the_swing_of_its_hips_in_its_pose) {
    walker how = walker_on(setting_off);
    how.seconds = 4;
    how.period = 0.8;
    gait_scene *scene = walker_scene(&how);
    key_path(scene, 0, WALKER_HIPS, surge, 4);
    key_path(scene, 0, WALKER_HEAD, ducking, 4);
    int in_place;
    const gait_analysis *analysis = analyse(scene, 0);
    assert_place(analysed.cycle_offset, 0, 0, 4, 0.08);
    assert_ok(gait_extract(scene, analysis, NULL, &in_place, &failure));
    assert_near(world_worst_gap(scene, 0, in_place, NULL, 0, 4), 0, 1e-5);
    gait_scene_destroy(scene);
}

static gait_delta slope; /* What `climb` gains in a second. */

static gait_delta climb(double time) {
    return (gait_delta){0, slope.y * time, slope.z * time, 0};
}

TEST(stairs_and_ladders_rise_whether_they_travel_or_not) {
    const gait_delta slopes[] = {{0, 0.5, 0, 0}, {0, 0.34, 0.56, 0}, {0, -0.34, 0.56, 0}};
    walker how = walker_on(climb);
    for (int i = 0; i < 12; i++) {
        slope = slopes[i % 3];
        how.travels = i / 3 % 2;
        how.seconds = i < 6 ? 2 : 3.3;
        analyse_walker(&how);
        double within_a_step = how.travels && i >= 6 ? 0.25 : 0.04;
        assert_near(analysed.cycle_offset.y, slope.y * how.seconds, within_a_step);
        assert_near(analysed.cycle_offset.z, slope.z * how.seconds, 0.06);
        next_options()->vertical = 0;
        analyse_walker(&how);
        assert_near(analysed.cycle_offset.y, 0, 0);
    }
}

/* Takes a stair of 0.2 m in the second half of each 0.8 s, and waits on it in the first. */
static gait_delta halting_stairs(double time) {
    double stair = floor(time / 0.8);
    double drop = fmax(2 * (time / 0.8 - stair) - 1, 0);
    return (gait_delta){0, slope.y * (stair + drop * drop * (3 - 2 * drop)), 0.35 * time, 0};
}

TEST(stairs_taken_with_a_halt_on_each_rise_or_descend_in_place) {
    walker how = walker_on(halting_stairs);
    how.period = 1.6;
    how.seconds = 3.2;
    how.duty = 0.65;
    how.tilt = DEGREES(35);
    for (int sign = -1; sign <= 1; sign += 2) {
        slope.y = 0.2 * sign;
        analyse_walker(&how);
        assert_near(analysed.cycle_offset.y, 0.8 * sign, 0.1);
        assert_near(analysed.cycle_offset.z, 1.12, 0.06);
    }
}

/* Walks down from a landing 1.2 m high. */
static gait_delta descent(double time) {
    return (gait_delta){0, 1.2 - 0.6 * time, time, 0};
}

TEST(a_descent_to_the_floor_plays_in_place_on_the_floor) {
    walker how = walker_on(descent);
    how.travels = true;
    how.seconds = 2;
    gait_scene *scene = walker_scene(&how);
    int in_place = assert_lossless(scene, 0, WALKER_HIPS);
    assert_near(analysed.cycle_offset.y, -1.2, 1e-3);
    assert_near(world_place(scene, in_place, WALKER_HIPS, 2).y, 1, 0.2);
    gait_scene_destroy(scene);
}

TEST(a_limp_that_twists_one_foot_goes_straight) {
    walker how = walker_on(path_walk);
    gait_scene *scene = walker_scene(&how);
    const float half = (float)DEGREES(25);
    const float keys[] = {0, 0, 0, 1, 0, sinf(half), 0, cosf(half), 0, 0, 0, 1};
    set_keys(scene, 0, WALKER_FEET, GAIT_PROPERTY_ROTATION, GAIT_INTERPOLATION_LINEAR,
             (float[]){0, 0.6F, 1}, keys, 3);
    analyse(scene, 0);
    assert_near(analysed.cycle_rotation, 0, 0);
    assert_near(analysed.cycle_distance, 2, 0.06);
    gait_scene_destroy(scene);
}

TEST(a_jump_that_lands_level_does_not_rise) {
    gait_scene *scene;
    assert_ok(hero_create(NULL, &scene, &failure));
    assert_near(gait_analysis_offset(analyse(scene, HERO_JUMP), 1.15).y, 0, 0);
    next_options()->to = 1.15; /* It ends in the air. */
    analyse(scene, HERO_JUMP);
    assert_near(analysed.cycle_offset.y, 0, 0);
    gait_scene_destroy(scene);
}

static gait_delta held_flight(double time) {
    (void)time;
    return (gait_delta){0, 0.8, 0, 0};
}

static gait_delta late_landing(double time) {
    return (gait_delta){0, 0.8 * fmin(fmax(2 - 4 * time, 0), 1), 0, 0};
}

TEST(a_drop_descends_unless_it_is_the_landing_of_another_clip) {
    walker how = walker_on(path_idle);
    gait_scene *scene = walker_scene(&how);
    assert_ok(gait_scene_remove_animation(scene, 0, &failure));
    int landing = add_path(scene, "b", late_landing, 1);
    assert_ok(gait_scene_set_looping(scene, landing, GAIT_LOOPING_NO, &failure));
    analyse(scene, landing);
    assert_near(analysed.cycle_offset.y, -0.8, 1e-3);
    add_path(scene, "a", held_flight, 1);
    assert_null(gait_analysis_motion(analyse(scene, landing)));
    gait_scene_destroy(scene);
}

static gait_delta out_and_back(double time) {
    double out = 12 * time * (1 - time);
    return (gait_delta){out, 0, out / 3, 0};
}

static gait_delta detour(double time) {
    return (gait_delta){8 * time * (1 - time), 0, 2 * time, 0};
}

static gait_delta bite(double time) {
    return (gait_delta){0, 0, 2 * time * (1 - time), 0};
}

TEST(the_root_follows_a_detour_or_a_round_trip_but_no_bite) {
    gait_scene *scene = stick_figure();
    analyse(scene, add_path(scene, "round", out_and_back, 1));
    assert_near(analysed.path_length, 2 * sqrt(10), 1e-4);
    int curved = add_path(scene, "detour", detour, 1);
    assert_place(gait_analysis_offset(analyse(scene, curved), 0.5), 2, 0, 1, 1e-4);
    next_options()->lateral = 0;
    assert_place(gait_analysis_offset(analyse(scene, curved), 0.5), 0, 0, 1, 1e-4);
    assert_null(gait_analysis_motion(analyse(scene, add_path(scene, "bite", bite, 1))));
    gait_scene_destroy(scene);
}

static gait_delta run(double time) {
    return (gait_delta){0, 0, 4 * time, 0};
}

TEST(one_step_of_a_run_travels_wherever_it_is_cut) {
    walker how = walker_on(run);
    how.period = 0.8;
    how.duty = 0.3;
    for (int i = 0; i < 8; i++) {
        next_options()->from = 0.05 * i;
        next_options()->to = 0.05 * i + 0.4;
        analyse_walker(&how);
        assert_near(analysed.cycle_offset.z, 1.6, 0.16);
    }
}

/* Goes for a third of each second, and waits for the rest. */
static gait_delta crawl(double time) {
    double pull = fmin(3 * (time - floor(time)), 1);
    return (gait_delta){0, 0, 0.4 * (floor(time) + pull * pull * (3 - 2 * pull)), 0};
}

TEST(a_halting_crawl_travels) {
    walker how = walker_on(crawl);
    how.legs = 4;
    how.duty = 0.8;
    analyse_walker(&how);
    assert_near(analysed.cycle_offset.z, 0.4, 0.04);
}

TEST(a_stride_that_ends_a_few_frames_early_loops) {
    walker how = walker_on(path_walk);
    how.rate = 30;
    for (int missing = 0; missing <= 10; missing++) {
        how.seconds = 1 - missing / 30.0;
        analyse_walker(&how);
        if (missing <= 2 || missing >= 5) assert_int_equal(analysed.loops, missing <= 2);
    }
}

TEST(a_range_outside_the_clip_is_an_error) {
    gait_scene *scene = stick_figure();
    add_path(scene, "walk", path_walk, 1);
    gait_extract_options options;
    gait_extract_options_init(&options, sizeof options);
    const double ranges[][2] = {{5, 6}, {1, 2}, {-3, 0}};
    for (int i = 0; i < 3; i++) {
        gait_analysis *analysis;
        options.from = ranges[i][0];
        options.to = ranges[i][1];
        assert_fails(gait_analyze(scene, 0, &options, NULL, &analysis, &failure),
                     GAIT_ERROR_ARGUMENT, "runs from 0 to 1 s");
    }
    gait_scene_destroy(scene);
}

RUN(CASE(a_drop_descends_unless_it_is_the_landing_of_another_clip),
    CASE(a_capture_gets_its_root_under_the_body),
    CASE(a_capture_faces_as_its_rig_does_unless_told_to_stay),
    CASE(a_capture_that_stands_is_put_over_its_root_bone_too),
    CASE(a_clip_made_at_the_origin_keeps_its_axes),
    CASE(a_compiled_strafe_keeps_its_axes_though_its_hips_turn_into_it),
    CASE(the_feet_of_the_demo_character_show_its_turns_and_no_others),
    CASE(four_legs_that_step_into_a_bent_spine_turn),
    CASE(a_start_with_its_mean_velocity_taken_out_travels_by_its_feet),
    CASE(a_roll_in_place_keeps_the_swing_of_its_hips_in_its_pose),
    CASE(stairs_and_ladders_rise_whether_they_travel_or_not),
    CASE(stairs_taken_with_a_halt_on_each_rise_or_descend_in_place),
    CASE(a_descent_to_the_floor_plays_in_place_on_the_floor),
    CASE(a_limp_that_twists_one_foot_goes_straight), CASE(a_jump_that_lands_level_does_not_rise),
    CASE(the_root_follows_a_detour_or_a_round_trip_but_no_bite),
    CASE(one_step_of_a_run_travels_wherever_it_is_cut), CASE(a_halting_crawl_travels),
    CASE(a_stride_that_ends_a_few_frames_early_loops), CASE(a_range_outside_the_clip_is_an_error))

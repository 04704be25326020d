/* Finding starts, stops, plants and apexes, in clean paths and in noisy ones. */
#include "support/rig.h"

static test_path clean;
static double noise, unit, found;
static uint64_t seed = 1;

static gait_delta captured(double time) {
    gait_delta p = clean(time);
    p.x = (p.x + random_between(&seed, -noise, noise)) * unit;
    p.y = (p.y + random_between(&seed, -noise, noise)) * unit;
    p.z = (p.z + random_between(&seed, -noise, noise)) * unit;
    return p;
}

static gait_status find(test_path path, double seconds, const char *name, gait_basis basis) {
    clean = path;
    gait_motion *motion = motion_of(captured, seconds);
    gait_status status = gait_motion_find_marker(motion, name, basis, 1.8 * unit, &found, &failure);
    gait_motion_destroy(motion);
    return status;
}

static hero_clip shown;

static gait_delta hero(double time) {
    return hero_path(shown, time);
}

static void check_hero(double tolerance) {
    for (shown = HERO_START; shown <= HERO_JUMP; shown++) {
        hero_facts facts = hero_clip_facts(shown);
        assert_ok(find(hero, facts.duration, facts.marker, GAIT_BASIS_POSITION));
        assert_near(found, facts.marker_time, tolerance);
    }
}

TEST(clean_markers_are_exact_in_any_unit) {
    noise = 0;
    for (int power = -2; power <= 2; power += 2) {
        unit = pow(10, power);
        check_hero(1e-9);
        assert_ok(find(path_stop, 1, "stop", GAIT_BASIS_POSITION));
        assert_near(found, 0.5, 1e-9);
        assert_ok(find(path_stop, 0.5, "stop", GAIT_BASIS_POSITION));
        assert_near(found, 0.5, 1e-9);
    }
}

/* The hero's last 0.1 s of braking cover 9 mm, which is about what noise of 3 mm hides. */
TEST(noise_moves_a_marker_no_more_than_it_hides) {
    noise = 0.003;
    unit = 1;
    for (int round = 0; round < 50; round++)
        check_hero(0.135);
}

TEST(the_markers_of_compiled_clips_survive_their_sway) {
    for (hero_clip clip = HERO_START; clip <= HERO_JUMP; clip++) {
        hero_facts facts = hero_clip_facts(clip);
        assert_ok(gait_motion_find_marker(gait_clip_path(rig_hero(clip)), facts.marker,
                                          GAIT_BASIS_POSITION, HERO_HEIGHT, &found, &failure));
        assert_near(found, facts.marker_time, 0.04);
    }
}

static gait_delta pause_midway(double time) {
    return time < 1.5 ? path_stop(fmin(time, 1))
                      : (gait_delta){0, 0, 1 + 2 * (time - 1.5) * (time - 1.5), 0};
}

static gait_delta turn_on_the_spot(double time) {
    return (gait_delta){0, 0, 0, -PI / 2 * fmin(fmax(time - 0.5, 0), 1)};
}

TEST(a_stand_within_a_clip_and_a_turn_have_both_ends) {
    noise = 0;
    unit = 1;
    assert_ok(find(pause_midway, 2.5, "stop", GAIT_BASIS_POSITION));
    assert_near(found, 0.5, 1e-9);
    assert_ok(find(pause_midway, 2.5, "start", GAIT_BASIS_POSITION));
    assert_near(found, 1.5, 1e-9);
    assert_ok(find(turn_on_the_spot, 2, "start", GAIT_BASIS_ROTATION));
    assert_near(found, 0.5, 1e-9);
    assert_ok(find(turn_on_the_spot, 2, "stop", GAIT_BASIS_ROTATION));
    assert_near(found, 1.5, 1e-9);
    assert_ok(find(path_arc, 1, "stop", GAIT_BASIS_ROTATION));
    assert_near(found, 1, 1e-9);
}

/* Walks at 1.2 m/s, and from 1.5 s turns by `bend` at an even rate for `rounding` seconds. */
static double bend, rounding;

static gait_delta corner(double time) {
    const double speed = 1.2;
    const double radius = speed * rounding / bend;
    double yaw = bend * fmin(fmax((time - 1.5) / rounding, 0), 1);
    double after = speed * fmax(time - 1.5 - rounding, 0);
    return (gait_delta){radius * (1 - cos(yaw)) + after * sin(yaw), 0,
                        speed * fmin(time, 1.5) + radius * sin(yaw) + after * cos(yaw), yaw};
}

static gait_delta circle(double time) {
    return corner(time + 1.5);
}

static gait_delta shuffle(double time) {
    return (gait_delta){0.12 * sin(PI * time), 0, 0, PI / 2 * time};
}

TEST(a_rounded_corner_is_a_plant_but_no_veer_circle_or_shuffle) {
    noise = 0;
    unit = 1;
    for (int i = 0; i < 6; i++) {
        bend = i % 2 ? PI / 2 : -PI / 2;
        rounding = 0.4 + 0.2 * i;
        assert_ok(find(corner, 3 + rounding, "plant", GAIT_BASIS_POSITION));
        assert_near(found, 1.5 + rounding / 2, 0.02);
    }
    bend = DEGREES(35);
    rounding = 0.5;
    assert_fails(find(corner, 3.5, "plant", GAIT_BASIS_POSITION), GAIT_ERROR_NOT_FOUND, "plant");
    bend = 2 * PI;
    rounding = 4;
    assert_fails(find(circle, 4, "plant", GAIT_BASIS_POSITION), GAIT_ERROR_NOT_FOUND, "plant");
    assert_fails(find(shuffle, 1, "plant", GAIT_BASIS_POSITION), GAIT_ERROR_NOT_FOUND, "plant");
}

TEST(a_marker_that_is_not_there_is_an_error) {
    static const char *const names[] = {"start", "stop", "plant", "apex", "halt"};
    static const test_path paths[] = {path_idle, path_walk, path_arc};
    noise = 0.003;
    unit = 1;
    for (int i = 0; i < 15; i++)
        assert_fails(find(paths[i / 5], 1, names[i % 5], GAIT_BASIS_POSITION), GAIT_ERROR_NOT_FOUND,
                     names[i % 5]);
    shown = HERO_PLANT;
    assert_fails(find(hero, 2.9, "stop", GAIT_BASIS_POSITION), GAIT_ERROR_NOT_FOUND,
                 "never comes to rest");
    assert_fails(find(path_stop, 1, "start", GAIT_BASIS_POSITION), GAIT_ERROR_NOT_FOUND,
                 "never sets off");
    assert_fails(find(path_stop, 1, "stop", GAIT_BASIS_ROTATION), GAIT_ERROR_NOT_FOUND,
                 "does not turn");
    assert_fails(
        gait_clip_find_marker(rig_hero(HERO_RUN), "apex", GAIT_BASIS_HEIGHT, &found, &failure),
        GAIT_ERROR_NOT_FOUND, "clip \"run\": it has no apex");
}

RUN(CASE(clean_markers_are_exact_in_any_unit), CASE(noise_moves_a_marker_no_more_than_it_hides),
    CASE(the_markers_of_compiled_clips_survive_their_sway),
    CASE(a_stand_within_a_clip_and_a_turn_have_both_ends),
    CASE(a_rounded_corner_is_a_plant_but_no_veer_circle_or_shuffle),
    CASE(a_marker_that_is_not_there_is_an_error))

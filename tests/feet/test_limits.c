/* Feet that are easy to misread: false stairs, clips at another tempo, and points that disagree. */
#include "feet/follow.h"
#include "support/analysis.h"
#include "support/walker.h"

enum { KEYS = 61 };

/* Where a foot is from its rest, and its pitch, at a fraction of its cycle. */
typedef gait_vec3 (*foot_path)(double cycle, double *pitch);

static const gait_analysis *analyse_feet(foot_path path) {
    walker how = walker_on(path_idle);
    how.beside = true;
    gait_scene *scene = walker_scene(&how);
    for (int leg = 0; leg < 2; leg++) {
        float times[KEYS];
        gait_vec3 positions[KEYS];
        gait_quat turns[KEYS];
        for (int i = 0; i < KEYS; i++) {
            double pitch = 0;
            times[i] = (float)i / 60;
            positions[i] = path((i + 30 * leg) % 60 / 60.0, &pitch);
            positions[i].x = leg ? -0.15F : 0.15F;
            turns[i] = (gait_quat){(float)sin(pitch / 2), 0, 0, (float)cos(pitch / 2)};
        }
        set_keys(scene, 0, WALKER_FEET + 2 * leg, GAIT_PROPERTY_TRANSLATION,
                 GAIT_INTERPOLATION_LINEAR, times, &positions->x, KEYS);
        set_keys(scene, 0, WALKER_FEET + 2 * leg, GAIT_PROPERTY_ROTATION, GAIT_INTERPOLATION_LINEAR,
                 times, &turns->x, KEYS);
    }
    const gait_analysis *analysis = analyse(scene, 0);
    gait_scene_destroy(scene);
    return analysis;
}

/* Goes back at 5 a second for a tenth of the cycle, is flung up and ahead, and sinks evenly. */
static gait_vec3 prance(double cycle, double *pitch) {
    *pitch = 0;
    if (cycle < 0.1) return (gait_vec3){0, 0, (float)(0.25 - 5 * cycle)};
    if (cycle < 0.4) return (gait_vec3){0, (float)(cycle - 0.1), (float)((cycle - 0.25) / 0.6)};
    return (gait_vec3){0, (float)((1 - cycle) / 2), 0.25F};
}

TEST(a_slowly_sinking_swing_is_no_stair) {
    next_options()->vertical = 1;
    analyse_feet(prance);
    assert_place(analysed.cycle_offset, 0, 0, 5, 0.25);
}

/* Never flat: it rolls at 8 radians a second about its ankle, which goes back at 2 a second. */
static gait_vec3 roll(double cycle, double *pitch) {
    double along = 0.25 - fabs(cycle - 0.5);
    *pitch = 8 * along;
    return (gait_vec3){0, (float)(0.2 * (1 - sin(2 * PI * cycle))), (float)(-2 * along)};
}

TEST(feet_that_only_roll_show_no_turn) {
    next_options()->rotation = GAIT_TURNING_CONTACTS;
    analyse_feet(roll);
    assert_int_equal(analysed.source, GAIT_SOURCE_CONTACTS);
    assert_near(analysed.cycle_rotation, 0, 0);
    assert_contains(analysed.notice, "show a turn");
}

/* Goes back at 1 a second for 0.6 of the cycle, bouncing by 0.07 halfway. */
static gait_vec3 bounce(double cycle, double *pitch) {
    *pitch = 0;
    if (cycle < 0.6)
        return (gait_vec3){0, (float)fmax(0.07 - 0.7 * fabs(cycle - 0.3), 0), (float)(0.3 - cycle)};
    return (gait_vec3){0, (float)(0.2 - fabs(cycle - 0.8)), (float)(1.5 * (cycle - 0.8))};
}

TEST(a_foot_plants_again_only_after_a_swing) {
    const gait_analysis *analysis = analyse_feet(bounce);
    double plant, lift;
    assert_int_equal(gait_analysis_footfall(analysis, 0, &plant, &lift), WALKER_FEET);
    assert_near(plant, 0, 0.02);
    assert_near(lift, 0.6, 0.02);
}

static double tempo; /* The playback rate of `stroll`. */

static gait_delta stroll(double time) {
    return (gait_delta){0, 0, 1.4 * tempo * time, 0};
}

/* The surge is that of a pendulum 1 high under 9.8, toppling from foot to foot. */
static double gravity_of_stroll(void) {
    walker how = walker_on(stroll);
    how.period = 1 / tempo;
    how.seconds = 4 / tempo;
    how.rate = 60 * tempo;
    how.surge = 0.014;
    gait_scene *scene = walker_scene(&how);
    gt_arena arena = gt_arena_make(NULL);
    gait_extract_options options;
    gait_extract_options_init(&options, sizeof options);
    options.rotation = GAIT_TURNING_CONTACTS;
    gt_analysis_input input;
    gt_feet *feet;
    assert_ok(gt_analysis_input_init(&input, scene, 0, &options, &arena, &failure));
    input.loops = true;
    assert_ok(gt_feet_read(&input, &arena, &feet, &failure));
    assert_ok(gt_feet_choose_model(feet, &(gt_root_evidence){0}, &arena, &failure));
    double gravity = feet->gravity;
    gt_arena_free(&arena);
    gait_scene_destroy(scene);
    return gravity;
}

TEST(gravity_goes_with_the_square_of_tempo) {
    static const double tempos[] = {1, 0.6, 1.6};
    for (int i = 0; i < 3; i++) {
        tempo = tempos[i];
        assert_near(sqrt(gravity_of_stroll() / 9.8), tempo, 0.25 * tempo);
    }
}

/* One point eases from 0.2 to 1.8 and back, and the fit goes with it. Another keeps to 1. */
TEST(viterbi_takes_the_even_point_however_far_the_fit_is) {
    gt_analysis_input input = {.loops = true};
    gt_body_step body_steps[KEYS];
    gt_velocity_candidate points[2 * KEYS];
    gt_vec fitted[KEYS], velocities[KEYS];
    int starts[KEYS + 1] = {0};
    for (int i = 0; i < KEYS; i++) {
        float speed = (float)(1 + 0.8 * cos(2 * PI * i / KEYS));
        body_steps[i] = (gt_body_step){.pace = 1};
        points[starts[i]] = (gt_velocity_candidate){.implied = {0, 0, speed}, .weight = 1};
        points[starts[i] + 1] = (gt_velocity_candidate){.implied = {0, 0, 1}, .weight = 1};
        fitted[i] = (gt_vec){0, 0, speed};
        starts[i + 1] = starts[i] + 2;
    }
    gt_feet feet = {
        .input = &input, .step_count = KEYS, .step = 1.0 / 60, .body_steps = body_steps};
    gt_candidate_set candidates = {&feet, {0, 0, 1}, points, starts, fitted, 0};
    gt_arena arena = gt_arena_make(NULL);
    gt_speed_lattice lattice;
    assert_ok(gt_speed_lattice_init(&lattice, &candidates, &arena, &failure));
    gt_speed_lattice_search(&lattice, 0.02, velocities);
    for (int i = 0; i < KEYS; i++)
        assert_near(velocities[i].z, 1, lattice.spacing);
    gt_arena_free(&arena);
}

RUN(CASE(a_slowly_sinking_swing_is_no_stair), CASE(feet_that_only_roll_show_no_turn),
    CASE(a_foot_plants_again_only_after_a_swing), CASE(gravity_goes_with_the_square_of_tempo),
    CASE(viterbi_takes_the_even_point_however_far_the_fit_is))

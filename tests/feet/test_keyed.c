/* Hand-keyed cycles whose feet do not move as planted feet would. */
#include "support/analysis.h"
#include "support/walker.h"

enum { KEYS = 61 };

/* A foot's offset forward (z) and up (y), at a phase of the cycle from 0 to 1. */
typedef gait_vec3 (*foot_curve)(int side, double phase);

/* The curve gets the number of each leg as its side. */
static const gait_analysis *analyse_legs(int legs, foot_curve curve, double seconds) {
    walker how = walker_on(path_idle);
    how.legs = legs;
    how.seconds = seconds;
    gait_scene *scene = walker_scene(&how);
    for (int side = 0; side < legs; side++) {
        float times[KEYS];
        gait_vec3 places[KEYS];
        for (int i = 0; i < KEYS; i++) {
            double phase = (double)i / (KEYS - 1);
            times[i] = (float)(phase * seconds);
            places[i] = curve(side, phase);
            places[i].x += side % 2 ? -0.15f : 0.15f;
            places[i].y -= 1;
        }
        set_keys(scene, 0, WALKER_FEET + 2 * side, GAIT_PROPERTY_TRANSLATION,
                 GAIT_INTERPOLATION_LINEAR, times, &places->x, KEYS);
    }
    const gait_analysis *analysis = analyse(scene, 0);
    gait_scene_destroy(scene);
    return analysis;
}

static const gait_analysis *analyse_cycle(foot_curve curve, double seconds) {
    return analyse_legs(2, curve, seconds);
}

/* Each foot is down for a quarter of the cycle, and gathers speed from nothing as it goes 0.6 m
 * back. */
static gait_vec3 eased_run(int side, double phase) {
    double quarters = 4 * fmod(phase + side / 2.0, 1);
    if (quarters < 1) return (gait_vec3){0, 0, (float)(0.3 - 0.6 * quarters * quarters)};
    double swing = (quarters - 1) / 3;
    return (gait_vec3){0, (float)(0.4 * sin(PI * swing)), (float)(-0.3 * cos(PI * swing))};
}

TEST(a_run_whose_feet_ease_in_does_not_lunge) {
    const gait_analysis *analysis = analyse_cycle(eased_run, 0.75);
    double mean = analysed.cycle_distance / 0.75;
    assert_near(mean, 0.6 / (0.75 / 4), 0.2);
    for (int i = 0; i < 30; i++) {
        double from = gait_analysis_offset(analysis, i * 0.025).z;
        double to = gait_analysis_offset(analysis, (i + 1) * 0.025).z;
        assert_near((to - from) / 0.025, mean, 0.51 * mean);
    }
}

/* An exporter has made the clip twice as long, by holding its last pose. */
static gait_vec3 padded_run(int side, double phase) {
    return eased_run(side, fmin(2 * phase, 1));
}

TEST(a_run_stands_still_in_the_frames_that_pad_it) {
    const gait_analysis *analysis = analyse_cycle(padded_run, 1.5);
    assert_near(gait_analysis_offset(analysis, 0.75).z, 0.75 * 0.6 / (0.75 / 4), 0.3);
    assert_near(gait_analysis_offset(analysis, 1.5).z, gait_analysis_offset(analysis, 0.77).z,
                1e-6);
}

/* The cycle begins in flight, and holds that pose again for its last three keys. */
static gait_vec3 hitching_run(int side, double phase) {
    return eased_run(side, 0.375 + fmin(phase / 0.95, 1));
}

TEST(a_run_does_not_halt_in_the_air_for_a_repeated_frame) {
    const gait_analysis *analysis = analyse_cycle(hitching_run, 0.75);
    double moved = gait_analysis_offset(analysis, 0.75).z - gait_analysis_offset(analysis, 0.725).z;
    assert_true(moved / 0.025 > 0.49 * analysed.cycle_distance / 0.75);
}

/* Each foot is down for half of the cycle. It lands while it still goes forward, and only then goes
 * back. */
static gait_vec3 skimming_run(int side, double phase) {
    double own = fmod(phase + side / 2.0, 1);
    if (own < 0.12) return (gait_vec3){0, 0, (float)(0.6 + 1.25 * own)};
    if (own < 0.5) return (gait_vec3){0, 0, (float)(0.75 - 3.5 * (own - 0.12))};
    double swing = (own - 0.5) / 0.5;
    return (gait_vec3){0, (float)(0.4 * sin(PI * swing)), (float)(-0.58 + 1.18 * swing)};
}

TEST(a_foot_that_skims_forward_does_not_send_the_body_backwards) {
    for (int walks = 0; walks < 2; walks++) {
        double seconds = walks ? 2 : 0.7;
        const gait_analysis *analysis = analyse_cycle(skimming_run, seconds);
        for (int i = 0; i < 60; i++) {
            double moved = gait_analysis_offset(analysis, seconds * (i + 1) / 60).z -
                           gait_analysis_offset(analysis, seconds * i / 60).z;
            assert_true(moved > 0);
        }
    }
}

static double lift_of_second_foot;

/* One foot goes round, and brushes the floor on its way back. The other swings to and fro. */
static gait_vec3 one_foot_brushes(int side, double phase) {
    double angle = 2 * PI * phase;
    if (side == 0)
        return (gait_vec3){0, (float)(0.06 * (1 + cos(angle))), (float)(0.2 * sin(angle))};
    double height = lift_of_second_foot + 0.2 * fabs(cos((angle - 1) / 2));
    return (gait_vec3){0, (float)height, (float)(-0.5 * sin(angle))};
}

/* Each foot goes round a skewed ellipse, and touches the floor at the bottom of it. */
static gait_vec3 grazing_run(int side, double phase) {
    double angle = 2 * PI * (phase + side / 2.0);
    double forward = -0.15 * sin(angle) - 0.06 * sin(4 * angle + 1);
    return (gait_vec3){(float)(0.3 * forward), (float)(0.25 * fabs(sin(angle / 2))),
                       (float)forward};
}

TEST(a_run_whose_feet_only_graze_the_floor_goes_straight_ahead) {
    analyse_cycle(grazing_run, 0.5);
    assert_true(analysed.cycle_offset.z > 0.9);
    assert_near(analysed.cycle_offset.x, 0, 1e-6);
}

TEST(a_lunge_that_scrapes_its_other_foot_is_no_hop) {
    lift_of_second_foot = 0;
    analyse_cycle(one_foot_brushes, 0.5);
    assert_int_equal(analysed.source, GAIT_SOURCE_NONE);
    lift_of_second_foot = 0.2;
    analyse_cycle(one_foot_brushes, 0.5);
    assert_int_equal(analysed.source, GAIT_SOURCE_CONTACTS);
}

/* Two long steps forward and two short ones back, on feet that skid as they go. */
static gait_vec3 to_and_fro(int side, double phase) {
    double sign = side ? -1 : 1;
    double angle = 4 * PI * phase;
    double reach = (phase < 0.5 ? 0.1 : -0.04) * (cos(angle) - 1);
    double skid = 0.003 * sin(6 * angle);
    return (gait_vec3){0, (float)(0.05 * fmax(-sign * sin(angle), 0)),
                       (float)(sign * reach + skid)};
}

/* The foot that goes forward glides at one height. The other is a little lower, and rocks. Each
 * flicks up as it turns round, so their lift shows no tight band for the ground. */
static gait_vec3 shuffle(int side, double phase) {
    double angle = 2 * PI * (phase + side / 2.0);
    double height = cos(angle) > 0 ? 0.012 : 0.012 * cos(12 * angle);
    if (sin(angle) < -0.999) height = 0.25;
    return (gait_vec3){0, (float)height, (float)(0.35 * sin(angle))};
}

TEST(a_level_shuffle_whose_rear_foot_rocks_goes_forwards) {
    analyse_cycle(shuffle, 0.8);
    assert_true(analysed.cycle_offset.z > 1);
}

TEST(skidding_steps_to_and_fro_go_nowhere) {
    analyse_cycle(to_and_fro, 1.2);
    assert_int_equal(analysed.source, GAIT_SOURCE_NONE);
}

/* The same steps, five times as long, on feet that also skid from side to side. */
static gait_vec3 far_to_and_fro(int side, double phase) {
    gait_vec3 foot = to_and_fro(side, phase);
    foot.z *= 5;
    foot.x = (float)(0.06 * sin(20 * PI * phase));
    return foot;
}

TEST(a_cycle_that_skids_far_ahead_and_back_goes_nowhere) {
    analyse_cycle(far_to_and_fro, 1.2);
    assert_int_equal(analysed.source, GAIT_SOURCE_NONE);
}

/* Both feet slide 0.3 m back along the floor, as when legs are bent with the hips left alone. */
static gait_vec3 dragged(int side, double phase) {
    return (gait_vec3){0, 0, (float)(0.05 * side - 0.3 * phase)};
}

TEST(feet_that_are_dragged_and_never_lift_carry_nobody) {
    analyse_cycle(dragged, 1);
    assert_int_equal(analysed.source, GAIT_SOURCE_NONE);
}

/* Diagonal legs swing together, and are no higher on the way forward than back. */
static gait_vec3 blocky_trot(int leg, double phase) {
    double swing = sin(2 * PI * phase) * (leg == 0 || leg == 3 ? 1 : -1);
    return (gait_vec3){0, (float)(0.1 * swing * swing),
                       (float)(0.4 * swing + (leg < 2 ? 0.5 : -0.5))};
}

TEST(four_legs_that_swing_like_scissors_walk_ahead) {
    analyse_legs(4, blocky_trot, 1);
    /* Between the two strides' 1.6 m, and the 2.5 m of the speed at which the feet pass. */
    assert_near(analysed.cycle_offset.z, 2.05, 0.47);
}

/* Two tripods take turns. A planted foot slows as it goes 1 m back, and sinks 0.15 m. */
static gait_vec3 sinking_tripod(int leg, double phase) {
    double own = fmod(phase + (leg == 0 || leg == 3 || leg == 4 ? 0 : 0.5), 1);
    double height = own < 0.5 ? 0.15 - 0.3 * own : 0.3 * (own - 0.5) - 0.6 * sin(2 * PI * own);
    double ahead = own < 0.5 ? pow(1 - 2 * own, 2) : 0.5 + 0.5 * cos(2 * PI * own);
    int row = leg / 2;
    return (gait_vec3){0, (float)height, (float)(ahead + 1 - row)};
}

TEST(six_legs_walk_on_the_lowest_three_however_uneven_those_are) {
    analyse_legs(6, sinking_tripod, 1);
    assert_near(analysed.cycle_offset.z, 2, 0.3);
}

/* A planted foot goes back at 1 m/s, give or take a ripple of 8% that a body's mass would hide. */
static double rippling_distance(double time) {
    return time + 0.08 * sin(2 * PI * 12 * time) / (2 * PI * 12);
}

static gait_vec3 rippling_walk(int side, double phase) {
    double own = fmod(phase + side / 2.0, 1);
    double swing = fmax(own - 0.6, 0) / 0.4;
    return (gait_vec3){0, (float)(0.15 * sin(PI * swing)),
                       (float)(0.3 - rippling_distance(own) + swing * swing * (3 - 2 * swing))};
}

TEST(a_slight_waver_in_a_planted_foot_is_followed_so_that_it_does_not_creep) {
    const gait_analysis *analysis = analyse_cycle(rippling_walk, 1);
    for (int i = 10; i < 28; i++) {
        double moved = gait_analysis_offset(analysis, (i + 1) / 60.0).z -
                       gait_analysis_offset(analysis, i / 60.0).z;
        assert_near(60 * moved,
                    60 * (rippling_distance((i + 1) / 60.0) - rippling_distance(i / 60.0)), 0.015);
    }
}

/* Diagonal legs step together. The hind feet go 1.2 m back, and the front ones lift by less. */
static gait_vec3 plod(int leg, double phase) {
    double own = fmod(phase + (leg == 0 || leg == 3 ? 0 : 0.5), 1);
    double lift = own < 0.5 ? 0 : -(leg < 2 ? 0.15 : 0.3) * sin(2 * PI * own);
    double ahead = own < 0.5 ? 0.6 - 2.4 * own : 0.6 * cos(2 * PI * own);
    return (gait_vec3){0, (float)lift, (float)(ahead + (leg < 2 ? 1 : -1))};
}

TEST(a_giant_whose_feet_swing_for_seconds_walks_on_one_ground) {
    analyse_legs(4, plod, 6);
    assert_near(analysed.cycle_offset.z, 2.4, 0.05);
    assert_true(analysed.confidence > 0.9);
}

/* Both feet go round nearly together, and brush the floor at the bottom. */
static gait_vec3 peck(int side, double phase) {
    double angle = 2 * PI * (phase + side / 6.0);
    return (gait_vec3){0, (float)(0.9 * fabs(sin(angle / 2))), (float)(-0.5 * sin(angle))};
}

TEST(legs_that_swing_out_and_back_together_are_no_run) {
    analyse_cycle(peck, 0.4);
    assert_int_equal(analysed.source, GAIT_SOURCE_NONE);
}

RUN(CASE(a_foot_that_skims_forward_does_not_send_the_body_backwards),
    CASE(a_run_does_not_halt_in_the_air_for_a_repeated_frame),
    CASE(a_run_stands_still_in_the_frames_that_pad_it),
    CASE(a_giant_whose_feet_swing_for_seconds_walks_on_one_ground),
    CASE(legs_that_swing_out_and_back_together_are_no_run),
    CASE(a_slight_waver_in_a_planted_foot_is_followed_so_that_it_does_not_creep),
    CASE(four_legs_that_swing_like_scissors_walk_ahead),
    CASE(six_legs_walk_on_the_lowest_three_however_uneven_those_are),
    CASE(a_cycle_that_skids_far_ahead_and_back_goes_nowhere),
    CASE(feet_that_are_dragged_and_never_lift_carry_nobody),
    CASE(a_run_whose_feet_ease_in_does_not_lunge),
    CASE(a_run_whose_feet_only_graze_the_floor_goes_straight_ahead),
    CASE(a_lunge_that_scrapes_its_other_foot_is_no_hop),
    CASE(a_level_shuffle_whose_rear_foot_rocks_goes_forwards),
    CASE(skidding_steps_to_and_fro_go_nowhere))

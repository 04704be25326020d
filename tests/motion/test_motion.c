/* The motion curve alone, as a server would use it. */
#include "support/paths.h"

TEST(steps_cross_the_seam_in_both_directions) {
    gait_motion *arc = motion_of(path_arc, 1);
    assert_delta(gait_motion_delta(arc, 0.75, 1.25), 0.2929, 0.7071, 45);
    assert_delta(gait_motion_delta(arc, 0, 2.5), 1.7071, -0.7071, 225);
    assert_delta(gait_motion_delta(arc, 0, 4), 0, 0, 360);
    assert_delta(gait_motion_delta(arc, 0, -1), 1, -1, -90);
    assert_delta(gait_motion_delta(arc, 0, 4e6 + 1), 1, 1, 360e6 + 90);
    gait_motion_destroy(arc);
}

TEST(any_cut_adds_up_to_the_whole) {
    gait_motion *arc = motion_of(path_arc, 1);
    uint64_t seed = 7;
    for (int i = 0; i < 200; i++) {
        double a = random_between(&seed, -9, 9);
        double b = random_between(&seed, -9, 9);
        double c = random_between(&seed, -9, 9);
        assert_same_delta(
            gait_delta_then(gait_motion_delta(arc, a, b), gait_motion_delta(arc, b, c)),
            gait_motion_delta(arc, a, c), 1e-9);
    }
    gait_motion_destroy(arc);
}

TEST(a_still_ending_carries_nothing) {
    gait_motion *stop = motion_of(path_stop, 1);
    assert_delta(gait_motion_delta(stop, 0, 0.25), 0, 0.75, 0);
    assert_delta(gait_motion_delta(stop, 0.5, 1), 0, 0, 0);
    assert_near(gait_motion_delta(stop, 0, 1.0 / 60).z * 60, 4, 0.07);
    assert_delta(gait_motion_delta(stop, 0, NAN), 0, 0, 0);
    gait_motion_destroy(stop);
}

TEST(times_must_rise) {
    gait_motion *motion;
    const gait_delta keys[2] = {{0, 0, 0, 0}, {0, 0, 1, 0}};
    assert_fails(gait_motion_create((double[]){1, 1}, keys, 2, NULL, &motion, &failure),
                 GAIT_ERROR_DATA, "key 1");
}

RUN(CASE(steps_cross_the_seam_in_both_directions), CASE(any_cut_adds_up_to_the_whole),
    CASE(a_still_ending_carries_nothing), CASE(times_must_rise))

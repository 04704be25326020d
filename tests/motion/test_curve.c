/* Distance curves: measuring, looking up, and storing. */
#include "support/heap.h"
#include "support/rig.h"

#include <stdlib.h>

static gait_curve *curve;

static void measure(test_path path, double seconds, double marker, gait_basis basis) {
    gait_motion *motion = motion_of(path, seconds);
    assert_ok(gait_curve_of_motion(motion, marker, basis, NULL, &curve, &failure));
    gait_motion_destroy(motion);
}

TEST(a_stop_has_the_times_of_its_closed_form) {
    measure(path_stop, 1, 0.5, GAIT_BASIS_POSITION);
    assert_near(gait_curve_distance(curve, 0), 1, 1e-9);
    assert_near(gait_curve_time(curve, 0.25), 0.25, 1e-9);
    assert_near(gait_curve_time(curve, 0.5), 0.1464, 0.001);
    assert_near(gait_curve_time(curve, 0), 0.5, 1e-9);
    assert_near(gait_curve_time(curve, 7), 0, 0);
    assert_near(gait_curve_time(curve, -7), 1, 1e-9);
    assert_near(gait_curve_time(curve, NAN), 0, 0);
    assert_near(gait_curve_start_time(curve, 0.1, 2), 0.3, 1e-9);
    assert_near(gait_curve_start_time(curve, 9, 1), 0, 0);
    gait_curve_destroy(curve);
}

TEST(an_arc_has_its_length_and_its_turn_from_a_marker_between_keys) {
    for (gait_basis basis = GAIT_BASIS_POSITION; basis <= GAIT_BASIS_ROTATION; basis++) {
        measure(path_arc, 1, 0.31, basis);
        for (int i = 0; i <= 37; i++)
            assert_near(gait_curve_distance(curve, i / 37.0), (0.31 - i / 37.0) * PI / 2, 1e-4);
        assert_near(gait_curve_distance(curve, 0.31), 0, 0);
        gait_curve_destroy(curve);
    }
}

static gait_delta out_and_back(double time) {
    return (gait_delta){0, 1 - fabs(2 * time - 1), 2 - 4 * fabs(time - 0.5), 0};
}

TEST(a_path_that_ends_where_it_began_has_a_length_and_a_height) {
    measure(out_and_back, 1, 0, GAIT_BASIS_POSITION);
    assert_near(gait_curve_distance(curve, 1), -4, 1e-9);
    gait_curve_destroy(curve);
    measure(out_and_back, 1, 0.5, GAIT_BASIS_HEIGHT);
    assert_near(gait_curve_distance(curve, 0), 1, 1e-9);
    assert_near(gait_curve_distance(curve, 0.75), -0.5, 1e-9);
    gait_curve_destroy(curve);
}

static gait_delta shaky_stop(double time) {
    static uint64_t seed = 1;
    gait_delta place = path_stop(fmin(time, 1));
    place.x += random_between(&seed, -0.003, 0.003);
    place.z += random_between(&seed, -0.003, 0.003);
    return place;
}

/* Summed key by key, the 4.5 s of standing would come to 0.85 m. */
TEST(jitter_adds_no_distance) {
    measure(shaky_stop, 5, 0.5, GAIT_BASIS_POSITION);
    assert_near(gait_curve_distance(curve, 0), 1, 0.01);
    assert_near(gait_curve_distance(curve, 5), 0, 0.01);
    gait_curve_destroy(curve);
}

TEST(a_loop_advances_by_distance_over_any_number_of_laps) {
    measure(path_walk, 1, 0, GAIT_BASIS_POSITION);
    assert_near(gait_curve_advance(curve, 0.25, 5), 2.75, 1e-9);
    assert_near(gait_curve_advance(curve, 0.25, -1), -0.25, 1e-9);
    assert_near(gait_curve_advance(curve, -7.5, 2e6), 1e6 - 7.5, 1e-6);
    assert_near(gait_curve_advance(curve, 0.25, INFINITY), 0.25, 0);
    gait_curve_destroy(curve);
    measure(path_idle, 1, 0, GAIT_BASIS_POSITION);
    assert_near(gait_curve_advance(curve, 0.25, 1), 0.25, 0);
    gait_curve_destroy(curve);
}

TEST(velocity_is_in_the_frame_of_the_character) {
    gait_motion *arc = motion_of(path_arc, 1);
    gait_motion *stop = motion_of(path_stop, 1);
    assert_same_delta(gait_motion_velocity(arc, 0.7), ((gait_delta){0, 0, PI / 2, PI / 2}), 1e-3);
    assert_near(gait_motion_velocity(stop, 0).z, 4, 0.07);
    assert_near(gait_motion_velocity(stop, 0.25).z, 2, 1e-6);
    assert_near(gait_motion_velocity(stop, 9).z, 0, 0);
    assert_near(gait_motion_velocity(NULL, 0).z, 0, 0);
    gait_motion_destroy(arc);
    gait_motion_destroy(stop);
}

static gait_status create(const double *distances, bool negate) {
    return gait_curve_create((double[]){0, 1, 2, 3}, distances, 4, GAIT_BASIS_POSITION, negate,
                             NULL, &curve, &failure);
}

TEST(a_host_may_bring_its_own_curve) {
    assert_ok(create((double[]){-3, -1, 1, 2}, true));
    assert_near(gait_curve_marker(curve), 1.5, 0);
    assert_near(gait_curve_time(curve, 2), 0.5, 0);
    gait_curve_destroy(curve);
    assert_ok(create((double[]){0, 0, -1, -2}, false));
    assert_near(gait_curve_marker(curve), 1, 0);
    gait_curve_destroy(curve);
    assert_ok(create((double[]){2, 1, 0, 0}, false));
    assert_near(gait_curve_marker(curve), 2, 0);
    gait_curve_destroy(curve);
    assert_fails(create((double[]){2, 1, 1.5, 0}, false), GAIT_ERROR_DATA, "by 0.5 at key 2");
    assert_fails(create((double[]){4, 3, 2, 1}, false), GAIT_ERROR_DATA, "no marker");
    assert_fails(create((double[]){1, NAN, 0, 0}, false), GAIT_ERROR_DATA, "key 1");
    assert_null(curve);
}

static gait_status store(const gait_allocator *allocator, void *scene) {
    gait_pack *pack = NULL;
    gait_status status = gait_pack_build(scene, NULL, NULL, &pack, &failure);
    size_t size = gait_pack_size(pack);
    void *bytes = malloc(size);
    assert_ok(status);
    assert_ok(gait_pack_save(pack, bytes, size, &failure));
    gait_pack_destroy(pack);
    curve = NULL;
    status = gait_pack_load(bytes, size, allocator, &pack, &failure);
    const gait_clip *clip = gait_pack_clip(pack, 0);
    if (!status)
        status = gait_curve_of_clip(clip, "stop", GAIT_BASIS_POSITION, allocator, &curve, &failure);
    if (!status) status = gait_pack_add_curve(pack, clip, "stop", curve, &failure);
    gait_curve_destroy(curve);
    gait_pack_destroy(pack);
    free(bytes);
    return status;
}

TEST(packs_hold_curves) {
    gait_scene *scene = stick_figure();
    gait_pack *pack, *loaded;
    const gait_curve *found;
    add_path(scene, "stop", path_stop, 1);
    assert_survives_no_memory(store, scene);
    assert_ok(gait_pack_build(scene, NULL, NULL, &pack, &failure));
    assert_ok(create((double[]){2, 1, 0, 0}, false));
    assert_ok(gait_pack_add_curve(pack, gait_pack_clip(pack, 0), "own", curve, &failure));
    assert_fails(gait_pack_add_curve(pack, gait_pack_clip(pack, 0), "own", curve, &failure),
                 GAIT_ERROR_ARGUMENT, "already");
    assert_fails(gait_pack_add_curve(pack, NULL, "own", curve, &failure), GAIT_ERROR_ARGUMENT,
                 "not one of");
    gait_curve_destroy(curve);
    size_t size = gait_pack_size(pack);
    void *bytes = malloc(size);
    assert_ok(gait_pack_save(pack, bytes, size, &failure));
    assert_ok(gait_pack_load(bytes, size, NULL, &loaded, &failure));
    const gait_clip *clip = gait_pack_clip(loaded, 0);
    assert_fails(gait_pack_find_curve(loaded, clip, "stop", &found, &failure), GAIT_ERROR_NOT_FOUND,
                 "it has \"own\"");
    assert_ok(gait_pack_find_curve(loaded, clip, "own", &found, &failure));
    assert_near(gait_curve_time(found, 1.5), 0.5, 0);
    assert_near(gait_curve_marker(found), 2, 0);
    gait_pack_destroy(loaded);
    gait_pack_destroy(pack);
    gait_scene_destroy(scene);
    free(bytes);
}

RUN(CASE(a_stop_has_the_times_of_its_closed_form),
    CASE(an_arc_has_its_length_and_its_turn_from_a_marker_between_keys),
    CASE(a_path_that_ends_where_it_began_has_a_length_and_a_height), CASE(jitter_adds_no_distance),
    CASE(a_loop_advances_by_distance_over_any_number_of_laps),
    CASE(velocity_is_in_the_frame_of_the_character), CASE(a_host_may_bring_its_own_curve),
    CASE(packs_hold_curves))

#include "support/analysis.h"
#include "support/heap.h"

static const double STRIDE = 0.8; /* seconds */

/* It stands for half a second first, if `late`. */
static gait_delta swing(double time, double side, bool late) {
    double moving = late ? fmax(time - 0.5, 0) : time;
    double phase = 2 * PI * moving / STRIDE;
    return (gait_delta){0, 0.05 * fmax(side * sin(phase), 0), -0.3 * side * cos(phase), 0};
}

static gait_delta left_late(double time) {
    return swing(time, 1, true);
}

static gait_delta right_late(double time) {
    return swing(time, -1, true);
}

static gait_delta walk_late(double time) {
    return path_walk(fmax(time - 0.5, 0));
}

static gait_delta nod(double time) {
    return (gait_delta){0, 0, 0.06 * time, DEGREES(8) * time};
}

static gait_delta circle(double time) {
    return (gait_delta){0.3 * sin(2 * PI * time), 0, 0.3 * cos(2 * PI * time), 0};
}

static gait_scene *take(double seconds) {
    gait_scene *scene = stick_figure();
    add_path(scene, "take", walk_late, seconds);
    key_path(scene, 0, STICK_LEFT_FOOT, left_late, seconds);
    key_path(scene, 0, STICK_RIGHT_FOOT, right_late, seconds);
    return scene;
}

TEST(closing_spreads_the_gap_and_keeps_the_travel) {
    gait_scene *scene = stick_figure();
    key_path(scene, add_path(scene, "arc", path_arc, 1), STICK_HEAD, nod, 1);
    const gait_analysis *open = analyse(scene, 0);
    assert_false(analysed.loops);
    assert_near(analysed.seam, 0.06 / 1.8, 1e-4);
    int closed;
    assert_ok(gait_bake_loop(scene, open, NULL, &closed, &failure));
    analyse(scene, closed);
    assert_true(analysed.loops);
    assert_near(analysed.seam, 0, 1e-5);
    assert_place(analysed.cycle_offset, 1, 0, 1, 1e-4);
    gait_transform halfway = world_local(scene, closed, STICK_HEAD, 0.5);
    assert_near(halfway.translation.z, 0, 1e-6);
    assert_near(halfway.rotation.y, 0, 1e-6);
    gait_scene_destroy(scene);
}

TEST(a_last_frame_that_was_left_out_is_put_back) {
    gait_scene *scene = stick_figure();
    key_path(scene, add_path(scene, "stir", path_idle, 59.0 / 60), STICK_HEAD, circle, 59.0 / 60);
    int closed;
    assert_ok(gait_bake_loop(scene, analyse(scene, 0), NULL, &closed, &failure));
    analyse(scene, closed);
    assert_near(analysed.duration, 1, 1e-6);
    assert_place(world_place(scene, closed, STICK_HEAD, 0.5), 0, 1.8, -0.3, 1e-6);
    gait_scene_destroy(scene);
}

TEST(one_stride_is_cut_from_a_take) {
    gait_scene *scene = take(3);
    double from, to;
    assert_ok(gait_scene_find_cycle(scene, analyse(scene, 0), &from, &to, &failure));
    assert_true(from >= 0.49);
    next_options()->from = from;
    next_options()->to = to;
    int closed;
    assert_ok(gait_bake_loop(scene, analyse(scene, 0), NULL, &closed, &failure));
    analyse(scene, closed);
    assert_near(analysed.from, 0, 0);
    assert_near(analysed.duration, STRIDE, 1e-5);
    assert_near(analysed.cycle_distance, 2 * STRIDE, 1e-4);
    gait_scene_destroy(scene);
}

TEST(a_stride_with_an_open_head_still_loops) {
    gait_scene *scene = take(0.5 + STRIDE);
    key_path(scene, 0, STICK_HEAD, nod, 0.5 + STRIDE);
    next_options()->from = 0.5;
    analyse(scene, 0);
    assert_near(analysed.seam, 0.06 * STRIDE / 1.8, 1e-4);
    assert_true(analysed.seam > 0.025 && analysed.loops);
    gait_scene_destroy(scene);
}

TEST(half_a_stride_has_no_cycle) {
    gait_scene *scene = take(1);
    double from, to;
    assert_fails(gait_scene_find_cycle(scene, analyse(scene, 0), &from, &to, &failure),
                 GAIT_ERROR_NOT_FOUND, "no movement repeats");
    gait_scene_destroy(scene);
}

static gait_status find_and_close(const gait_allocator *allocator, void *source) {
    gait_scene *scene = NULL;
    double from, to;
    const gait_analysis *analysis = analyse(source, 0);
    gait_status status = stick_copy(source, allocator, &scene);
    if (status == GAIT_OK) status = gait_scene_find_cycle(scene, analysis, &from, &to, &failure);
    if (status == GAIT_OK) status = gait_bake_loop(scene, analysis, NULL, NULL, &failure);
    gait_scene_destroy(scene);
    return status;
}

TEST(no_memory_is_an_ordinary_error) {
    gait_scene *scene = take(1.6);
    assert_survives_no_memory(find_and_close, scene);
    gait_scene_destroy(scene);
}

static gait_delta whirl(double time) {
    return circle(time * 60 / 8);
}

TEST(a_fast_cycle_gets_its_last_frame_back_too) {
    gait_scene *scene = stick_figure();
    key_path(scene, add_path(scene, "whirl", path_idle, 7.0 / 60), STICK_HEAD, whirl, 7.0 / 60);
    const gait_analysis *open = analyse(scene, 0);
    assert_true(analysed.loops);
    int closed;
    assert_ok(gait_bake_loop(scene, open, NULL, &closed, &failure));
    analyse(scene, closed);
    assert_near(analysed.duration, 8.0 / 60, 1e-6);
    gait_scene_destroy(scene);
}

RUN(CASE(closing_spreads_the_gap_and_keeps_the_travel),
    CASE(a_last_frame_that_was_left_out_is_put_back), CASE(one_stride_is_cut_from_a_take),
    CASE(a_stride_with_an_open_head_still_loops), CASE(half_a_stride_has_no_cycle),
    CASE(no_memory_is_an_ordinary_error), CASE(a_fast_cycle_gets_its_last_frame_back_too))

/* FBX curves, layers and takes, each against a closed form. */
#include "fbx_text.h"

#define assert_x(time, expected) assert_near(position_at(0, A, time).x, expected, 1e-3)
#define LOAD_CURVE(from, to, ...) load_curve(from, to, (fbx_curve){__VA_ARGS__})
#define AFTER(mode, count) "Post-Extrapolation: { Type: " mode " Repetition: " count " }"

static void load_curve(double start, double stop, fbx_curve curve) {
    fbx_text text = {.start = start, .stop = stop, .bones = {"", P("Lcl Translation", "0,0,1")}};
    add_curve(&text, curve);
    assert_ok(load_fbx(&text));
}

static const gt_track *only_track(void) {
    assert_int_equal(loaded->animations[0].track_count, 1);
    return loaded->animations[0].tracks;
}

static double duration(void) {
    return only_track()->times[only_track()->count - 1];
}

TEST(keeps_a_line_as_two_keys) {
    LOAD_CURVE(0, 3, .count = 4, .times = {0, 1, 2, 3}, .values = "0,2,4,6", .flags = LINEAR);
    assert_int_equal(only_track()->count, 2);
    assert_x(0.25, 0.5);
}

TEST(keeps_steps) {
    LOAD_CURVE(0, 2, .count = 3, .times = {0, 1, 2}, .values = "1,2,3", .flags = HOLD);
    assert_int_equal(only_track()->interpolation, GAIT_INTERPOLATION_STEP);
    assert_x(0.99, 1);
    assert_x(1, 2);
    assert_x(2, 3);
    assert_near(duration(), 2, 0);
    LOAD_CURVE(0, 2, .count = 3, .times = {0, 1, 2}, .values = "1,2,3", .flags = HOLD_NEXT);
    assert_x(0.01, 2);
    assert_x(1.01, 3);
}

TEST(follows_given_slopes_and_weights) {
    LOAD_CURVE(0, 1, .times = {0, 1}, .values = "0,1", .flags = SLOPES, .data = {0, 3});
    assert_x(0.5, 0.125); /* t cubed */
    /* With flat handles of 0.6 and 0.2, half the rise is at (3 * 0.6 + 3 * 0.8 + 1) / 8. */
    LOAD_CURVE(0, 1, .times = {0, 1}, .values = "0,1", .flags = SLOPES | 0x3000000,
               .weights = 2000U << 16 | 6000);
    assert_x(0.65, 0.5);
}

/* Half way along a Hermite segment of one second, the slopes add an eighth of their difference. */
TEST(works_out_automatic_clamped_and_tcb_tangents) {
    LOAD_CURVE(0, 2, .count = 3, .times = {0, 1, 2}, .values = "0,1,4", .flags = AUTO);
    assert_x(0.5, 0.5 + (1 - 2) / 8.0);
    LOAD_CURVE(0, 2, .count = 3, .times = {0, 1, 2}, .values = "0,1,1", .flags = AUTO | 0x1000);
    assert_x(0.5, 0.5 + (1 - 0) / 8.0);
    /* Without overshoot, the ends are flat and the middle slope is three times the gentler chord.
     */
    LOAD_CURVE(0, 2, .count = 3, .times = {0, 1, 2}, .values = "0,1,20", .flags = AUTO | 0x6000);
    assert_x(0.5, 0.5 + (0 - 3) / 8.0);
    LOAD_CURVE(0, 2, .count = 3, .times = {0, 1, 2}, .values = "0,1,4", .flags = TCB,
               .data = {0.5F});
    assert_x(0.5, 0.5 + (0.5 - 1) / 8);
}

TEST(extrapolates) {
    static const struct {
        const char *records;
        double before, after; /* At -0.25 s and at 3.25 s, of a rise from 0 to 1 in a second. */
    } cases[] = {{AFTER("R", "-1"), 0, 0.25},
                 {AFTER("M", "-1"), 0, 0.75},
                 {AFTER("A", "-1"), 0, 3.25},
                 {AFTER("A", "1"), 0, 2},
                 {AFTER("K", "-1"), 0, 3.25},
                 {"Pre-Extrapolation: { Type: R }", 0.75, 1},
                 {"Pre-Extrapolation: { Type: M }", 0.25, 1},
                 {"Pre-Extrapolation: { Type: A }", -0.25, 1}};
    for (int i = 0; i < GT_COUNT(cases); i++) {
        LOAD_CURVE(-1, 4, .times = {0, 1}, .values = "0,1", .more = cases[i].records);
        assert_x(1 - 0.25, cases[i].before);
        assert_x(1 + 3.25, cases[i].after);
    }
    LOAD_CURVE(0, 1, .times = {0, 1}, .values = "0,1", .more = AFTER("R", "-1"));
    assert_x(1, 1); /* The take ends before the cycle starts again. */
}

TEST(spans_the_take_less_a_still_tail) {
    LOAD_CURVE(1, 2, .times = {0, 4}, .values = "0,4");
    assert_x(0, 1);
    assert_near(duration(), 1, 1e-6);
    LOAD_CURVE(0, 9, .count = 3, .times = {1, 2, 5}, .values = "0,4,4");
    assert_x(1.5, 2);
    assert_near(duration(), 2, 1e-6);
}

TEST(reads_the_newer_ticks) {
    fbx_text text = {.header = "FBXHeaderVersion: 1004 OtherFlags: { TCDefinition: 0 }"};
    ADD_CURVE(&text, .times = {0, 141120000 / TICKS_PER_SECOND}, .values = "0,1");
    assert_ok(load_fbx(&text));
    assert_near(duration(), 1, 1e-6);
}

TEST(takes_the_short_way_only_between_consecutive_frames) {
    LOAD_CURVE(0, 1, .property = "Lcl Rotation", .axis = "Y", .times = {0, 1 / 30.0},
               .values = "170,-170");
    assert_vec(position_at(0, B, 1 / 60.0), 0, 0, -1);
    LOAD_CURVE(0, 1, .property = "Lcl Rotation", .axis = "Y", .times = {0, 1},
               .values = "170,-170");
    assert_vec(position_at(0, B, 0.5), 0, 0, 1);
}

TEST(blends_layers) {
    static const struct {
        const char *middle, *top;
        double expected;
    } cases[] = {{"", "", 111},
                 {P("Weight", "50"), P("Mute", "1"), 6},
                 {P("BlendMode", "1"), "", 110},
                 {P("BlendMode", "2") P("Weight", "25"), "", 103.25},
                 {"", P("Solo", "1"), 101}};
    static const char *const values[] = {"0,1", "0,10", "0,100"};
    for (int i = 0; i < GT_COUNT(cases); i++) {
        fbx_text text = {.layers = {"", cases[i].middle, cases[i].top}};
        for (int layer = 0; layer < GT_COUNT(values); layer++)
            ADD_CURVE(&text, .layer = layer, .times = {0, 1}, .values = values[layer]);
        assert_ok(load_fbx(&text));
        assert_x(1, cases[i].expected);
    }
}

TEST(follows_a_layers_animated_weight) {
    fbx_text text = {0};
    ADD_CURVE(&text, .layer = 1, .times = {0, 1}, .values = "0,1");
    ADD_CURVE(&text, .layer = 1, .object = BASE_LAYER + 1, .property = "Weight", .times = {0, 1},
              .values = "0,100");
    assert_ok(load_fbx(&text));
    assert_x(0.5, 0.25);
}

TEST(adds_rotations_by_layer_or_by_channel) {
    fbx_text text = {.bones = {"", P("Lcl Translation", "0,0,1")}};
    ADD_CURVE(&text, .property = "Lcl Rotation", .times = {0, 1}, .values = "0,90");
    ADD_CURVE(&text, .layer = 1, .property = "Lcl Rotation", .axis = "Z", .times = {0, 1},
              .values = "0,90");
    assert_ok(load_fbx(&text));
    assert_vec(position_at(0, B, 1), 0, -1, 0); /* About Z, and then about X. */
    text.layers[1] = P("RotationAccumulationMode", "1");
    assert_ok(load_fbx(&text));
    assert_vec(position_at(0, B, 1), 1, 0, 0); /* About X, and then about Z. */
}

static double clip_seconds(void) {
    double from, to;
    gt_animation_range(loaded->animations, &from, &to);
    return to - from;
}

TEST(reads_all_keys_where_the_stated_range_is_not_the_clip) {
    fbx_text missed = {.start = 0, .stop = 1};
    ADD_CURVE(&missed, .times = {2, 5}, .values = "0,3", .flags = LINEAR);
    assert_ok(load_fbx(&missed));
    assert_near(clip_seconds(), 3, 1e-6);
    assert_near(position_at(0, A, 1).x, 1, 1e-6);
    assert_contains(notices(), "is keyed from 2.00 to 5.00 s");

    /* Frames 1 to 24 are a choice, unless the timeline is Maya's untouched 48 frames too. */
    fbx_text chosen = {.start = 1 / 30.0, .stop = 24 / 30.0};
    ADD_CURVE(&chosen, .times = {0, 5}, .values = "0,5", .flags = LINEAR);
    assert_ok(load_fbx(&chosen));
    assert_near(clip_seconds(), 23 / 30.0, 1e-6);
    chosen.settings = P("TimeSpanStop", "73897852800");
    assert_ok(load_fbx(&chosen));
    assert_near(clip_seconds(), 5 - 1 / 30.0, 1e-6);
}

/* B is a shoulder, 1.5 m up, and C a hand whose distance from it is keyed at frames 0, 1 and 30.
 */
static void load_dropping_arm(const char *hand_keys) {
    fbx_text text = {.stop = 1, .bones = {NULL, P("Lcl Translation", "0,1.5,0")}};
    ADD_CURVE(&text, .object = C + 1, .count = 3, .times = {0, 1 / 30.0, 1}, .values = hand_keys,
              .flags = LINEAR);
    assert_ok(load_fbx(&text));
}

TEST(drops_a_leading_t_pose_but_not_a_sudden_start) {
    load_dropping_arm("1,0.2,0.3");
    assert_near(clip_seconds(), 29 / 30.0, 1e-6);
    assert_near(position_at(0, C, 0).x, 0.2, 1e-6);
    assert_contains(notices(), "as a T-pose");
    load_dropping_arm("0.2,1,0.9");
    assert_near(clip_seconds(), 1, 1e-6);
    load_dropping_arm("1,0.95,0.2");
    assert_near(clip_seconds(), 1, 1e-6);
}

RUN(CASE(reads_all_keys_where_the_stated_range_is_not_the_clip),
    CASE(drops_a_leading_t_pose_but_not_a_sudden_start), CASE(keeps_a_line_as_two_keys),
    CASE(keeps_steps), CASE(follows_given_slopes_and_weights),
    CASE(works_out_automatic_clamped_and_tcb_tangents), CASE(extrapolates),
    CASE(spans_the_take_less_a_still_tail), CASE(reads_the_newer_ticks),
    CASE(takes_the_short_way_only_between_consecutive_frames), CASE(blends_layers),
    CASE(follows_a_layers_animated_weight), CASE(adds_rotations_by_layer_or_by_channel))

/* Clips as animators really make them: loops with a corner at the seam, and odd builds. */
#include "control/controller.h"
#include "control/edited_clips.h"
#include "support/walker.h"

#include <stddef.h>
#include <string.h>

/* Bends a joint in the walk, by a peak at its seam. */
static void add_corner(int joint) {
    static float values[MOST_KEYS][4];
    static float times[MOST_KEYS];
    gait_track track;
    gait_track_init(&track, sizeof track);
    assert_true(gait_scene_track(scene, HERO_WALK, joint, GAIT_PROPERTY_ROTATION, &track));
    for (int key = 0; key < track.count; key++) {
        const float *q = track.values + (ptrdiff_t)key * 4;
        times[key] = track.times[key];
        double nearness = fmax(1 - fminf(times[key], 1 - times[key]) / 0.2, 0);
        float sine = (float)sin(0.25 * nearness * nearness);
        float cosine = sqrtf(1 - sine * sine);
        values[key][0] = q[0] * cosine + q[3] * sine;
        values[key][1] = q[1] * cosine + q[2] * sine;
        values[key][2] = q[2] * cosine - q[1] * sine;
        values[key][3] = q[3] * cosine - q[0] * sine;
    }
    track.times = times;
    track.values = values[0];
    assert_ok(gait_scene_set_track(scene, HERO_WALK, &track, &failure));
}

/* The largest second difference of the right knee's angle at 60 Hz, in the clip or as played. */
static double sharpest_knee(bool played) {
    double angles[3] = {0, 0, 0};
    double sharpest = 0;
    for (int frame = 0; frame < 150; frame++) {
        if (played)
            play(DT, NULL);
        else
            assert_ok(gait_pose_sample(pose, gait_pack_clip(pack, 1), frame % 60 * DT, &failure));
        gait_quat knee = gait_pose_joint(pose, HERO_RIGHT_SHIN).rotation;
        angles[0] = angles[1];
        angles[1] = angles[2];
        angles[2] = 2 * atan((double)knee.x / knee.w);
        if (frame >= 2) sharpest = fmax(sharpest, fabs(angles[0] - 2 * angles[1] + angles[2]));
    }
    return sharpest;
}

TEST(a_corner_at_the_seam_of_a_loop_is_rounded) {
    begin_scene();
    add_corner(HERO_RIGHT_SHIN);
    finish_scene(HERO_WALK, GAIT_NONE);
    assert_ok(gait_character_lock_feet(hero, false, &failure));
    hold(along(0, WALK_SPEED), NULL, 3);
    assert_near(sharpest_knee(true), 0, 0.6 * sharpest_knee(false));
    steered_end();
}

/* The walk is down for over half of each stride, so in a circle a toe stands still for much of it.
 */
TEST(a_walk_from_another_floor_still_has_its_feet_held) {
    begin_scene();
    raise_hips(HERO_WALK, 0.12F);
    finish_scene(HERO_WALK, HERO_RUN);
    hold(along(0, WALK_SPEED), NULL, 2);
    int still = 0;
    for (int frame = 0; frame < 240; frame++) {
        gait_dvec3 before = joint_position(HERO_LEFT_TOE);
        hold(along(frame, WALK_SPEED), NULL, DT);
        gait_dvec3 after = joint_position(HERO_LEFT_TOE);
        still += hypot(after.x - before.x, after.z - before.z) < 0.02 * DT;
    }
    assert_true(still > 240 / 3);
    steered_end();
}

static void hold_arm_out(int animation, float seconds) {
    set_keys(scene, animation, HERO_LEFT_HAND, GAIT_PROPERTY_TRANSLATION, GAIT_INTERPOLATION_LINEAR,
             (const float[]){0, seconds}, (const float[]){0.5F, 0, 0, 0.5F, 0, 0}, 2);
}

TEST(a_take_that_holds_the_t_pose_is_not_the_idle_unless_the_walk_is_as_wide) {
    for (int is_wide = 0; is_wide < 2; is_wide++) {
        begin_scene();
        int t_pose;
        assert_ok(gait_scene_add_animation(scene, "character", &t_pose, &failure));
        hold_arm_out(t_pose, 2);
        if (is_wide) hold_arm_out(HERO_WALK, 1);
        assert_ok(gait_pack_create(scene, NULL, NULL, &pack, &failure));
        assert_ok(gait_pack_add_clip(pack, scene, t_pose, NULL, NULL, &failure));
        assert_ok(gait_pack_add_clip(pack, scene, HERO_WALK, NULL, NULL, &failure));
        gait_scene_destroy(scene);
        assert_ok(gait_controller_create(pack, NULL, NULL, &controller, &failure));
        gait_part idle;
        gait_part_init(&idle, sizeof idle);
        assert_true(gait_controller_part(controller, 0, &idle));
        assert_int_equal(idle.role, GAIT_ROLE_IDLE);
        assert_ptr_equal(idle.clip, gait_pack_clip(pack, !is_wide));
    }
    steered_end();
}

TEST(a_stride_and_a_quarter_of_a_run_give_a_cycle_beside_a_walk) {
    begin_scene();
    /* The run's keys, played once, and cut off soon after its first stride. */
    int run;
    assert_ok(gait_scene_add_animation(scene, "short run", &run, &failure));
    for (int node = 0; node < HERO_NODES; node++)
        for (int rotates = 0; rotates < 2; rotates++) {
            static float times[MOST_KEYS], values[4 * MOST_KEYS];
            gait_track track;
            gait_track_init(&track, sizeof track);
            if (!gait_scene_track(scene, HERO_IN_PLACE + HERO_RUN, node, (gait_property)rotates,
                                  &track))
                continue;
            int lap = track.count - 1;
            int width = 3 + rotates;
            int count = lap + lap / 4;
            for (int key = 0; key < count; key++) {
                times[key] = track.times[1] * (float)key;
                memcpy(values + (ptrdiff_t)key * width,
                       track.values + (ptrdiff_t)(key % lap) * width,
                       (size_t)width * sizeof *values);
            }
            set_keys(scene, run, node, (gait_property)rotates, GAIT_INTERPOLATION_LINEAR, times,
                     values, count);
        }
    finish_scene(HERO_WALK, run);
    assert_near(gait_controller_run_speed(controller), RUN_SPEED, 0.3);
    gait_part cycle;
    gait_part_init(&cycle, sizeof cycle);
    assert_true(gait_controller_part(controller, 2, &cycle));
    assert_near(cycle.to - cycle.from, hero_clip_facts(HERO_RUN).duration, 0.05);
    steered_end();
}

TEST(a_lone_clip_that_turns_or_stops_gives_a_stride_to_steer_with) {
    const hero_clip lone[] = {HERO_ARC_LEFT, HERO_STOP, HERO_START};
    for (int i = 0; i < 3; i++) {
        steered_begin(1U << lone[i]);
        steered_character(GAIT_STYLE_BLEND);
        hold(along(90, WALK_SPEED), NULL, 2);
        gait_dvec3 from = position();
        play(4, NULL);
        assert_near((position().x - from.x) / 4, WALK_SPEED, 0.05);
        assert_near((position().z - from.z) / 4, 0, 0.05);
    }
}

TEST(still_frames_at_the_end_of_a_loop_are_not_played) {
    static float times[MOST_KEYS];
    static float values[MOST_KEYS * 4];
    begin_scene();
    for (int node = 0; node < HERO_NODES; node++)
        for (int rotates = 0; rotates < 2; rotates++) {
            gait_track track;
            gait_track_init(&track, sizeof track);
            if (!gait_scene_track(scene, HERO_WALK, node, (gait_property)rotates, &track)) continue;
            size_t width = 3 + (size_t)rotates;
            size_t count = (size_t)track.count;
            memcpy(times, track.times, count * sizeof *times);
            memcpy(values, track.values, count * width * sizeof *values);
            memcpy(values + count * width, track.values + (count - 1) * width,
                   width * sizeof *values);
            times[track.count++] = 2;
            track.times = times;
            track.values = values;
            assert_ok(gait_scene_set_track(scene, HERO_WALK, &track, &failure));
        }
    assert_ok(gait_scene_rename_animation(scene, HERO_WALK, "Walk", &failure));
    finish_scene(HERO_RUN, HERO_WALK);
    assert_near(gait_controller_walk_speed(controller), WALK_SPEED, 0.1);
    hold(along(0, WALK_SPEED), NULL, 2);
    for (int second = 0; second < 2; second++)
        assert_near(travel_in_a_second().z, WALK_SPEED, 0.1);
    steered_end();
}

/* Adds the idle with the hips lowered. */
static int add_crouch(const char *name, float depth) {
    static float values[MOST_KEYS][3];
    int crouch;
    assert_ok(gait_scene_add_animation(scene, name, &crouch, &failure));
    for (int node = 0; node < HERO_NODES; node++)
        for (int rotates = 0; rotates < 2; rotates++) {
            gait_track track;
            gait_track_init(&track, sizeof track);
            if (!gait_scene_track(scene, HERO_IDLE, node, (gait_property)rotates, &track)) continue;
            if (node == HERO_HIPS && !rotates) {
                assert_true(track.count <= MOST_KEYS);
                memcpy(values, track.values, (size_t)track.count * sizeof *values);
                for (int key = 0; key < track.count; key++)
                    values[key][1] -= depth;
                track.values = values[0];
            }
            assert_ok(gait_scene_set_track(scene, crouch, &track, &failure));
        }
    return crouch;
}

TEST(a_crouch_with_a_shorter_name_is_not_the_idle) {
    begin_scene();
    int animations[] = {add_crouch("LowIdle", 0.14F), add_crouch("Standing_Idle", 0), HERO_WALK};
    assert_ok(gait_pack_create(scene, NULL, NULL, &pack, &failure));
    for (int i = 0; i < 3; i++)
        assert_ok(gait_pack_add_clip(pack, scene, animations[i], NULL, NULL, &failure));
    gait_scene_destroy(scene);
    assert_ok(gait_controller_create(pack, NULL, NULL, &controller, &failure));
    steered_character(GAIT_STYLE_BLEND);
    assert_string_equal(gait_clip_name(doing().clip), "Standing_Idle");
    steered_end();
}

/* Plays an animation faster, and lowers its hips by up to `depth` in its middle. */
static void hasten(int animation, float haste, float depth) {
    static float times[2 * MOST_KEYS];
    static float values[2 * MOST_KEYS][3];
    for (int node = 0; node < HERO_NODES; node++)
        for (int rotates = 0; rotates < 2; rotates++) {
            gait_track track;
            gait_track_init(&track, sizeof track);
            if (!gait_scene_track(scene, animation, node, (gait_property)rotates, &track)) continue;
            assert_true(track.count <= 2 * MOST_KEYS);
            for (int key = 0; key < track.count; key++)
                times[key] = track.times[key] / haste;
            track.times = times;
            if (node == HERO_HIPS && !rotates) {
                memcpy(values, track.values, (size_t)track.count * sizeof *values);
                for (int key = 0; key < track.count; key++)
                    values[key][1] -=
                        depth * (float)pow(sin(DEGREES(180.0 * key / track.count)), 8);
                track.values = values[0];
            }
            assert_ok(gait_scene_set_track(scene, animation, &track, &failure));
        }
}

TEST(a_reversal_may_crouch_at_a_run_but_not_at_a_walk) {
    for (int runs = 0; runs < 2; runs++) {
        begin_scene();
        hasten(HERO_PLANT, runs ? 2.5F : 1, 0.26F);
        finish_named_scene(HERO_PLANT);
        gait_part part;
        gait_part_init(&part, sizeof part);
        assert_int_equal(gait_controller_part(controller, 3, &part), runs);
        if (runs) assert_int_equal(part.role, GAIT_ROLE_PIVOT);
    }
    steered_end();
}

TEST(a_slower_variant_of_the_run_in_another_posture_is_left_out) {
    const int slower = HERO_IN_PLACE + HERO_RUN;
    for (int carries = 0; carries < 2; carries++) {
        begin_scene();
        hasten(slower, 0.65F, 0);
        raise_hips(slower, 0.08F);
        assert_ok(gait_scene_rename_animation(scene, slower, carries ? "run carry" : "easy jog",
                                              &failure));
        finish_named_scene(slower);
        assert_int_equal(gait_controller_part_count(controller), carries ? 3 : 4);
    }
    steered_end();
}

/* Makes a controller of some animations, under names that tell nothing: "A", "B" and so on. */
static void finish_nameless_scene(const int *animations, int count) {
    assert_ok(gait_pack_create(scene, NULL, NULL, &pack, &failure));
    for (int i = 0; i < count; i++) {
        char name[] = {(char)('A' + i), '\0'};
        assert_ok(gait_scene_rename_animation(scene, animations[i], name, &failure));
        assert_ok(gait_pack_add_clip(pack, scene, animations[i], NULL, NULL, &failure));
    }
    gait_scene_destroy(scene);
    assert_ok(gait_controller_create(pack, NULL, NULL, &controller, &failure));
}

TEST(with_no_names_the_cycles_are_those_nearest_to_the_stand) {
    const int tall_walk = HERO_IN_PLACE + HERO_WALK;
    begin_scene();
    raise_hips(tall_walk, 0.3F);
    finish_nameless_scene((int[]){tall_walk, HERO_WALK, HERO_RUN, HERO_IDLE}, 4);
    assert_cast("DBC");
}

TEST(with_no_names_a_run_in_a_posture_of_its_own_is_still_cast) {
    begin_scene();
    raise_hips(HERO_RUN, 0.45F);
    finish_nameless_scene((int[]){HERO_RUN, HERO_WALK, HERO_IDLE}, 3);
    assert_cast("CBA");
}

TEST(with_no_names_a_stride_with_a_bound_in_it_is_no_gait) {
    const int bound = HERO_IN_PLACE + HERO_RUN;
    begin_scene();
    hasten(bound, 0.65F, -0.3F);
    finish_nameless_scene((int[]){HERO_IDLE, HERO_WALK, HERO_RUN, bound}, 4);
    assert_cast("ABC");
}

TEST(a_walk_that_is_nearly_as_fast_as_the_run_is_still_cast) {
    begin_scene();
    hasten(HERO_WALK, 0.85F * RUN_SPEED / WALK_SPEED, 0);
    finish_named_scene(GAIT_NONE);
    assert_near(gait_controller_walk_speed(controller), 0.85 * RUN_SPEED, 0.05);
    assert_near(gait_controller_run_speed(controller), RUN_SPEED, 0.05);
    steered_end();
}

TEST(a_giant_that_walks_under_a_tenth_of_its_height_a_second_is_cast) {
    begin_scene();
    hasten(HERO_WALK, 0.11F, 0);
    finish_named_scene(GAIT_NONE);
    assert_near(gait_controller_walk_speed(controller), 0.11 * WALK_SPEED, 0.01);
    steered_end();
}

TEST(a_pivot_at_half_the_pace_of_the_walk_is_slowed_into) {
    begin_scene();
    hasten(HERO_WALK, 1.8F, 0);
    finish_named_scene(HERO_PLANT);
    assert_ok(gait_pose_create(gait_pack_skeleton(pack), NULL, &pose, &failure));
    int pivots = 0;
    for (int phase = 0; phase < 6; phase++) {
        steered_character(GAIT_STYLE_DISTANCE);
        assert_ok(gait_character_steer(hero, along(0, 1.8 * WALK_SPEED), NULL, &failure));
        bool pivoted = false;
        double speed = 0;
        for (int frame = -120 - 5 * phase; frame < 60; frame++) {
            if (frame == 0)
                assert_ok(gait_character_steer(hero, along(180, 1.8 * WALK_SPEED), NULL, &failure));
            assert_ok(gait_character_tick(hero, DT, NULL, &failure));
            pivoted |= doing().role == GAIT_ROLE_PIVOT;
            assert_near(doing().velocity.z, speed, 0.35);
            speed = doing().velocity.z;
        }
        pivots += pivoted;
    }
    assert_true(pivots >= 4);
    steered_end();
}

TEST(a_loop_that_lacks_its_last_frames_does_not_jump_at_its_seam) {
    begin_scene();
    for (int node = 0; node < HERO_NODES; node++)
        for (int rotates = 0; rotates < 2; rotates++) {
            static float times[MOST_KEYS], values[4 * MOST_KEYS];
            gait_track track;
            gait_track_init(&track, sizeof track);
            if (!gait_scene_track(scene, HERO_WALK, node, (gait_property)rotates, &track)) continue;
            int count = track.count - 3;
            memcpy(times, track.times, (size_t)count * sizeof *times);
            memcpy(values, track.values, (size_t)(count * (3 + rotates)) * sizeof *values);
            set_keys(scene, HERO_WALK, node, (gait_property)rotates, GAIT_INTERPOLATION_LINEAR,
                     times, values, count);
        }
    finish_scene(HERO_WALK, GAIT_NONE);
    assert_true(gait_clip_loops(gait_pack_clip(pack, 1)));
    assert_ok(gait_character_lock_feet(hero, false, &failure));
    hold(along(0, WALK_SPEED), NULL, 3);
    /* Unhidden, the seam would add three frames of a swing, at 4 m/s, to one frame's movement. */
    gait_dvec3 last[2] = {joint_position(HERO_RIGHT_FOOT), joint_position(HERO_RIGHT_FOOT)};
    for (int frame = 0; frame < 150; frame++) {
        play(DT, NULL);
        gait_dvec3 now = joint_position(HERO_RIGHT_FOOT);
        if (frame >= 2) assert_near(now.z - 2 * last[1].z + last[0].z, 0, 0.03);
        last[0] = last[1];
        last[1] = now;
    }
    steered_end();
}

TEST(a_character_that_carries_something_in_one_hand_is_never_mirrored) {
    static const hero_clip clips[] = {HERO_IDLE, HERO_WALK, HERO_RUN, HERO_STOP};
    for (int carries = 0; carries < 2; carries++) {
        begin_scene();
        for (int i = 0; carries && i < 4; i++)
            set_keys(scene, clips[i], HERO_LEFT_ARM, GAIT_PROPERTY_ROTATION,
                     GAIT_INTERPOLATION_LINEAR, (const float[]){0},
                     (const float[]){0, 0, 0.6F, 0.8F}, 1);
        finish_named_scene(HERO_STOP);
        assert_int_equal(controller->transition_count, carries ? 1 : 2);
    }
    steered_end();
}

/* Makes `pack` of a walker's one clip, under a name that says nothing. */
static void pack_walker(const walker *how) {
    scene = walker_scene(how);
    assert_ok(gait_scene_rename_animation(scene, 0, "A", &failure));
    assert_ok(gait_pack_create(scene, NULL, NULL, &pack, &failure));
    assert_ok(gait_pack_add_clip(pack, scene, 0, NULL, NULL, &failure));
    gait_scene_destroy(scene);
}

static void steer_six_legs(double width) {
    steered_end();
    walker how = walker_on(path_walk);
    how.legs = 6;
    how.width = width;
    pack_walker(&how);
    assert_ok(gait_controller_create(pack, NULL, NULL, &controller, &failure));
    steered_character(GAIT_STYLE_BLEND);
    assert_ok(gait_pose_create(gait_pack_skeleton(pack), NULL, &pose, &failure));
}

/* The footsteps in 4 s of a six-legged walker whose stick swings round at a rate. */
static int steps_in_a_curve(double width, double degrees_a_second) {
    steer_six_legs(width);
    gait_event event;
    gait_event_init(&event, sizeof event);
    int steps = 0;
    for (int frame = 0; frame < 360; frame++) {
        assert_ok(
            gait_character_steer(hero, along(degrees_a_second * frame * DT, 2), NULL, &failure));
        assert_ok(gait_character_tick(hero, DT, NULL, &failure));
        while (gait_character_poll(hero, &event))
            steps += frame >= 120 && event.kind == GAIT_EVENT_PLANT;
    }
    return steps;
}

TEST(a_sprawled_body_steps_faster_round_a_curve) {
    assert_near(steps_in_a_curve(4, 0), 24, 1);
    assert_near(steps_in_a_curve(0.3, 90), 24, 1);
    /* Its feet go hypot(2, 2 * pi / 2) / 2 times as far, and a stride grows by a fifth at most. */
    assert_near(steps_in_a_curve(4, 90), 24 * hypot(2, PI) / 2 / 1.2, 2);
}

static gait_dvec3 foot_on_body(int leg) {
    gait_matrix model[HERO_NODES];
    assert_ok(gait_pose_matrices(pose, NULL, model, sizeof *model, &failure));
    const float *m = model[WALKER_FEET + 2 * leg].m;
    return (gait_dvec3){m[12], m[13], m[14]};
}

TEST(a_slow_strafe_keeps_sprawled_feet_on_their_own_side) {
    steer_six_legs(4);
    hold(along(90, 0.8), &(gait_dvec3){0, 0, 1}, 3);
    double mean = 0;
    for (int frame = 0; frame < 300; frame++) {
        play(DT, NULL);
        mean += foot_on_body(2).x / 300;
    }
    /* The middle left foot is 2 to the side, so turned a right angle it is level with the hips. */
    assert_near(mean, 0, 0.15);
}

/* An unlocked foot points the way that the legs are turned. */
TEST(a_broad_body_swings_into_a_strafe_without_a_jerk) {
    steer_six_legs(0.6);
    assert_ok(gait_character_lock_feet(hero, false, &failure));
    const gait_dvec3 facing = {0, 0, 1};
    hold(along(60, 2), &facing, 2);
    double yaws[3] = {0, 0, 0};
    for (int frame = 0; frame < 120; frame++) {
        hold(along(frame < 3 ? 60 : 150, 2), &facing, DT);
        gait_matrix model[HERO_NODES];
        assert_ok(gait_pose_matrices(pose, NULL, model, sizeof *model, &failure));
        memmove(yaws, yaws + 1, 2 * sizeof *yaws);
        yaws[2] = atan2f(model[WALKER_FEET].m[8], model[WALKER_FEET].m[10]);
        /* A critically damped spring of frequency f, held to a rate v, accelerates by 2 f v. */
        if (frame >= 2)
            assert_near(yaws[0] - 2 * yaws[1] + yaws[2], 0, 2 * 14 * DEGREES(270) * DT * DT);
    }
    assert_near(yaws[2], DEGREES(-30), DEGREES(5));
}

TEST(with_no_names_a_stooping_walk_is_left_out) {
    const int pushing = HERO_IN_PLACE + HERO_WALK;
    begin_scene();
    hasten(pushing, 0.5F, 0);
    raise_hips(pushing, -0.17F);
    finish_nameless_scene((int[]){HERO_IDLE, HERO_RUN, pushing}, 3);
    assert_cast("AB");
}

/* Walks round a circle, by the angle that `context` points to, in 2.3 s. */
static gait_status perform_turning(void *context, int frame, gait_pose *into, gait_delta *actor,
                                   gait_error *error) {
    double yaw = *(const double *)context * frame / 69;
    double radius = WALK_SPEED * 2.3 / *(const double *)context;
    *actor = (gait_delta){radius * (1 - cos(yaw)), 0, radius * sin(yaw), yaw};
    return gait_pose_sample(into, gait_pack_clip(pack, 0), fmod(frame / 30.0, 1), error);
}

TEST(a_bend_is_cast_as_travel_and_a_spin_is_not) {
    for (int spins = 0; spins < 2; spins++) {
        double yaw = DEGREES(spins ? 350 : 120);
        int turning;
        steered_pack(1 << HERO_WALK, 0);
        assert_ok(hero_create(NULL, &scene, &failure));
        assert_ok(gait_record(scene, gait_pack_skeleton(pack), "turning", 2.3, 70,
                              &(gait_performer){perform_turning, &yaw}, &turning, &failure));
        steered_end();
        finish_nameless_scene((int[]){HERO_IDLE, HERO_WALK, turning}, 3);
        assert_cast(spins ? "AB" : "ABC");
    }
}

TEST(a_strafe_is_cast_beside_named_cycles_whatever_it_is_called) {
    begin_scene();
    raise_hips(HERO_STRAFE_LEFT, 0.08F);
    assert_ok(gait_scene_rename_animation(scene, HERO_STRAFE_LEFT, "links", &failure));
    finish_named_scene(HERO_STRAFE_LEFT);
    assert_cast("irwl");
}

TEST(a_root_that_stands_for_its_last_frames_does_not_halt_the_actor) {
    begin_scene();
    static float times[MOST_KEYS], values[MOST_KEYS][3];
    gait_track track;
    gait_track_init(&track, sizeof track);
    assert_true(gait_scene_track(scene, HERO_WALK, HERO_HIPS, GAIT_PROPERTY_TRANSLATION, &track));
    memcpy(times, track.times, (size_t)track.count * sizeof *times);
    memcpy(values, track.values, (size_t)track.count * sizeof *values);
    for (int key = track.count - 2; key < track.count; key++)
        values[key][2] = values[key - 1][2];
    set_keys(scene, HERO_WALK, HERO_HIPS, GAIT_PROPERTY_TRANSLATION, GAIT_INTERPOLATION_LINEAR,
             times, values[0], track.count);
    finish_scene(HERO_WALK, GAIT_NONE);
    for (int sign = 1; sign >= -1; sign -= 2) {
        hold(along(0, sign * WALK_SPEED), &(gait_dvec3){0, 0, 1}, 3);
        for (int frame = 0; frame < 120; frame++) {
            double before = position().z;
            play(DT, NULL);
            assert_near((position().z - before) / DT, sign * WALK_SPEED, 0.25 * WALK_SPEED);
        }
    }
    steered_end();
}

static gait_delta path_ramp(double time) {
    return (gait_delta){0, 0.5 * time, 1.5 * time, 0};
}

TEST(a_cycle_that_climbs_does_not_lift_the_actor) {
    steered_end();
    walker how = walker_on(path_ramp);
    how.travels = true;
    pack_walker(&how);
    const gait_clip *ramp = gait_pack_clip(pack, 0);
    assert_near(gait_motion_at(gait_clip_motion(ramp), 1).y, 0.5, 0.01);
    assert_ok(gait_pack_set_role(pack, ramp, GAIT_ROLE_CYCLE, &failure));
    assert_ok(gait_controller_create(pack, NULL, NULL, &controller, &failure));
    assert_ok(gait_pose_create(gait_pack_skeleton(pack), NULL, &pose, &failure));
    steered_character(GAIT_STYLE_BLEND);
    hold(along(0, 1.5), NULL, 5);
    assert_near(position().y, 0, 0.05);
    hold(along(180, 1.5), &(gait_dvec3){0, 0, 1}, 5);
    assert_near(position().y, 0, 0.05);
    steered_end();
}

RUN(CASE(a_root_that_stands_for_its_last_frames_does_not_halt_the_actor),
    CASE(a_cycle_that_climbs_does_not_lift_the_actor),
    CASE(a_broad_body_swings_into_a_strafe_without_a_jerk),
    CASE(a_bend_is_cast_as_travel_and_a_spin_is_not),
    CASE(a_slow_strafe_keeps_sprawled_feet_on_their_own_side),
    CASE(with_no_names_a_stooping_walk_is_left_out),
    CASE(a_strafe_is_cast_beside_named_cycles_whatever_it_is_called),
    CASE(with_no_names_the_cycles_are_those_nearest_to_the_stand),
    CASE(with_no_names_a_run_in_a_posture_of_its_own_is_still_cast),
    CASE(with_no_names_a_stride_with_a_bound_in_it_is_no_gait),
    CASE(a_sprawled_body_steps_faster_round_a_curve),
    CASE(a_loop_that_lacks_its_last_frames_does_not_jump_at_its_seam),
    CASE(a_character_that_carries_something_in_one_hand_is_never_mirrored),
    CASE(a_pivot_at_half_the_pace_of_the_walk_is_slowed_into),
    CASE(a_giant_that_walks_under_a_tenth_of_its_height_a_second_is_cast),
    CASE(a_reversal_may_crouch_at_a_run_but_not_at_a_walk),
    CASE(a_slower_variant_of_the_run_in_another_posture_is_left_out),
    CASE(a_walk_that_is_nearly_as_fast_as_the_run_is_still_cast),
    CASE(a_take_that_holds_the_t_pose_is_not_the_idle_unless_the_walk_is_as_wide),
    CASE(a_stride_and_a_quarter_of_a_run_give_a_cycle_beside_a_walk),
    CASE(still_frames_at_the_end_of_a_loop_are_not_played),
    CASE(a_lone_clip_that_turns_or_stops_gives_a_stride_to_steer_with),
    CASE(a_crouch_with_a_shorter_name_is_not_the_idle),
    CASE(a_walk_from_another_floor_still_has_its_feet_held),
    CASE(a_corner_at_the_seam_of_a_loop_is_rounded))

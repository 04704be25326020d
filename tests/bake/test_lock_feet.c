/* Locking offline. The demo character is made to slide by a wobble of its hips. */
#include "support/analysis.h"
#include "support/command.h"
#include "support/heap.h"
#include "support/rig_legs.h"

static const double WOBBLE = 0.02; /* metres to each side, once a second */

/* A surge swings the hips back and forth too, by so many metres, twice in the clip. */
static void add_wobble(gait_scene *scene, int animation, double surge) {
    gait_track track;
    float times[256], values[3 * 256];
    gait_track_init(&track, sizeof track);
    assert_true(gait_scene_track(scene, animation, HERO_HIPS, GAIT_PROPERTY_TRANSLATION, &track));
    assert_in_range(track.count, 2, 256);
    memcpy(times, track.times, (size_t)track.count * sizeof(float));
    memcpy(values, track.values, 3 * (size_t)track.count * sizeof(float));
    double yaw_rate = animation == HERO_ARC_LEFT ? DEGREES(45) : 0;
    for (int key = 0; key < track.count; key++) {
        double side = WOBBLE * cos(2 * PI * times[key]);
        values[3 * (size_t)key] += (float)(side * cos(yaw_rate * times[key]));
        values[3 * (size_t)key + 2] -= (float)(side * sin(yaw_rate * times[key]));
        values[3 * (size_t)key + 2] +=
            (float)(surge * sin(4 * PI * times[key] / times[track.count - 1]));
    }
    set_keys(scene, animation, HERO_HIPS, GAIT_PROPERTY_TRANSLATION, GAIT_INTERPOLATION_LINEAR,
             times, values, track.count);
}

static gait_scene *wobbling_hero(int animation) {
    gait_scene *scene;
    assert_ok(hero_create(NULL, &scene, &failure));
    add_wobble(scene, animation, 0);
    return scene;
}

/* Returns the farthest that a toe moves while it should be planted, between keys too. */
static double stray(const gait_scene *scene, int animation) {
    double worst = 0;
    for (hero_side side = HERO_LEFT; side <= HERO_RIGHT; side++) {
        int toe = side == HERO_LEFT ? HERO_LEFT_TOE : HERO_RIGHT_TOE;
        hero_plant plant;
        for (int i = 0; hero_clip_plant(HERO_WALK, side, i, &plant); i++) {
            double from = fmax(plant.flat, 0);
            double to = fmin(plant.lift - 0.03, 1);
            for (int part = 0; part <= 50 && to > from; part++)
                worst = fmax(worst, flat_gap(world_place(scene, animation, toe, from),
                                             world_place(scene, animation, toe,
                                                         from + (to - from) * part / 50)));
        }
    }
    return worst;
}

static void assert_loops(const gait_scene *scene, int animation) {
    for (int node = HERO_SPINE; node < HERO_NODES; node++) {
        gait_quat a = world_local(scene, animation, node, 0).rotation;
        gait_quat b = world_local(scene, animation, node, 1).rotation;
        assert_near(fabsf(a.x - b.x) + fabsf(a.y - b.y) + fabsf(a.z - b.z), 0, 1e-4);
    }
    assert_near(world_place(scene, animation, HERO_HIPS, 0).y,
                world_place(scene, animation, HERO_HIPS, 1).y, 1e-5);
}

TEST(feet_stand_still_and_loops_stay_loops) {
    const int animations[] = {HERO_WALK, HERO_ARC_LEFT, HERO_IN_PLACE + HERO_WALK};
    for (int i = 0; i < 3; i++) {
        int source = animations[i];
        int locked;
        int plain;
        int baked;
        gait_scene *scene = wobbling_hero(source);
        const gait_analysis *analysis = analyse(scene, source);
        assert_ok(gait_bake(scene, analysis, NULL, &plain, &failure));
        assert_ok(gait_bake_foot_locks(scene, analysis, NULL, NULL, &locked, &failure));
        assert_contains(gait_scene_animation_name(scene, locked), " (locked)");
        assert_ok(gait_scene_replace_animation(scene, source, locked, &failure));
        assert_ok(gait_bake(scene, analysis, NULL, &baked, &failure));
        assert_true(stray(scene, plain) > WOBBLE / 2);
        assert_near(stray(scene, baked), 0, 0.002);
        assert_loops(scene, baked);
        for (int key = 0; key <= 60; key++) { /* the body goes as it went, and no foot far off */
            double time = key / 60.0;
            assert_near(flat_gap(world_place(scene, plain, HERO_HEAD, time),
                                 world_place(scene, baked, HERO_HEAD, time)),
                        0, 1e-4);
            assert_near(world_gap(world_place(scene, plain, HERO_LEFT_TOE, time),
                                  world_place(scene, baked, HERO_LEFT_TOE, time)),
                        0, 1.5 * WOBBLE);
        }
        gait_scene_destroy(scene);
    }
}

TEST(feet_that_glide_along_are_left_alone) {
    gait_scene *scene = stick_figure();
    int walk = add_path(scene, "walk", path_walk, 1);
    int locked;
    assert_ok(gait_bake_foot_locks(scene, analyse(scene, walk), NULL, NULL, &locked, &failure));
    assert_near(world_worst_gap(scene, walk, locked, NULL, 0, 1), 0, 0);
    gait_scene_destroy(scene);
}

typedef struct extremes {
    double sharpest; /* second difference at 30 Hz */
    double lowest;
} extremes;

static extremes extremes_of(const gait_scene *scene, int animation, int node, double seconds) {
    int steps = (int)lround(30 * seconds);
    extremes found = {0, INFINITY};
    for (int i = 1; i < steps; i++) {
        gait_dvec3 a = world_place(scene, animation, node, seconds * (i - 1) / steps);
        gait_dvec3 b = world_place(scene, animation, node, seconds * i / steps);
        gait_dvec3 c = world_place(scene, animation, node, seconds * (i + 1) / steps);
        gait_dvec3 straight_on = {2 * b.x - a.x, 2 * b.y - a.y, 2 * b.z - a.z};
        found.sharpest = fmax(found.sharpest, world_gap(c, straight_on));
        found.lowest = fmin(found.lowest, b.y);
    }
    return found;
}

TEST(a_hard_skid_is_locked_without_popping_or_sinking) {
    for (int i = 0; i < 6; i++) {
        int source = i % 2 ? HERO_RUN : HERO_WALK;
        gait_scene *scene;
        assert_ok(hero_create(NULL, &scene, &failure));
        add_wobble(scene, source, (const double[]){-0.04, 0.02, 0.05}[i / 2]);
        const gait_analysis *analysis = analyse(scene, source);
        int locked;
        assert_ok(gait_bake_foot_locks(scene, analysis, NULL, NULL, &locked, &failure));
        double slide;
        assert_ok(gait_scene_measure_slide(scene, analysis, locked, &slide, &failure));
        assert_true(analysed.slide > 0.02);
        assert_true(slide < 0.1 * analysed.slide);
        for (int node = HERO_SPINE; node < HERO_NODES; node++) {
            extremes before = extremes_of(scene, source, node, analysed.duration);
            extremes after = extremes_of(scene, locked, node, analysed.duration);
            if (before.lowest > 0.6) continue; /* no knee or foot */
            assert_true(after.sharpest < 1.45 * before.sharpest);
            if (before.lowest < 0.2) assert_true(after.lowest > before.lowest - 0.02);
        }
        gait_scene_destroy(scene);
    }
}

TEST(slide_is_measured_only_for_an_animation_of_the_scene) {
    gait_scene *scene = wobbling_hero(HERO_WALK);
    const gait_analysis *analysis = analyse(scene, HERO_WALK);
    double slide;
    assert_ok(gait_scene_measure_slide(scene, analysis, HERO_WALK, &slide, &failure));
    assert_near(slide, analysed.slide, 1e-4);
    assert_true(gait_scene_measure_slide(scene, analysis, 999, &slide, &failure) != GAIT_OK);
    assert_true(gait_scene_measure_slide(scene, analysis, HERO_WALK, NULL, &failure) != GAIT_OK);
    gait_scene_destroy(scene);
}

TEST(no_memory_is_survived) {
    test_heap heap;
    gait_scene *scene;
    heap_init(&heap);
    assert_ok(hero_create(&heap.allocator, &scene, &failure));
    add_wobble(scene, HERO_WALK, 0);
    const gait_analysis *analysis = analyse(scene, HERO_WALK);
    gait_status status = GAIT_ERROR_MEMORY;
    for (long failing = 1; status == GAIT_ERROR_MEMORY; failing++) {
        assert_int_equal(gait_scene_animation_count(scene), 2 * HERO_CLIPS);
        heap.failing = heap.allocations + failing;
        status = gait_bake_foot_locks(scene, analysis, NULL, NULL, NULL, &failure);
    }
    assert_ok(status);
    gait_scene_destroy(scene);
    assert_int_equal(heap.live, 0);
}

static double stray_in(const char *path) {
    gait_scene *scene;
    assert_ok(gait_scene_load(path, NULL, NULL, &scene, &failure));
    double strayed = stray(scene, HERO_WALK);
    gait_scene_destroy(scene);
    return strayed;
}

TEST(the_command_locks_all_legs_or_the_named_ones) {
    command_scratch();
    put_scene("wobble.glb", wobbling_hero(HERO_WALK));
    const char *said =
        OUTPUT_OF("bake", "wobble.glb", "--clip", "walk", "--lock-feet", "-o", "all.glb");
    assert_contains(said, "wobble.glb: clip \"walk\": slide 0.0");
    assert_contains(said, " before locking, 0.00");
    assert_near(stray_in("all.glb"), 0, 0.002);
    OUTPUT_OF("bake", "wobble.glb", "--clip", "walk", "--lock-feet", "--root-bone", "-o",
              "root.glb");
    assert_near(stray_in("root.glb"), 0, 0.002);
    OUTPUT_OF("bake", "wobble.glb", "--clip", "walk", "--leg", "#11,#13", "--leg", "#23", "-o",
              "both.glb");
    assert_near(stray_in("both.glb"), 0, 0.002);
    OUTPUT_OF("bake", "wobble.glb", "--clip", "walk", "--leg", "#13", "-o", "one.glb");
    assert_true(stray_in("one.glb") > WOBBLE / 2);
    OUTPUT_OF("extract", "wobble.glb", "--clip", "walk", "-o", "in-place.glb");
    OUTPUT_OF("bake", "in-place.glb", "--clip", "walk", "--lock-feet", "-o", "stored.glb");
    assert_near(stray_in("stored.glb"), 0, 0.002);
    assert_exit(GAIT("bake", "wobble.glb", "--leg", "Hoof", "-o", "none.glb"), 1, "Hoof");
}

RUN(CASE(feet_stand_still_and_loops_stay_loops), CASE(feet_that_glide_along_are_left_alone),
    CASE(a_hard_skid_is_locked_without_popping_or_sinking),
    CASE(slide_is_measured_only_for_an_animation_of_the_scene), CASE(no_memory_is_survived),
    CASE(the_command_locks_all_legs_or_the_named_ones))

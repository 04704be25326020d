/* Feet in a graph: their events, and sync by them. */
#include "graph/instance.h"
#include "support/rig.h"

/* Adds the walk in place, begun half a cycle on: its right foot lands first. */
static int add_late_walk(gait_scene *scene) {
    int late;
    assert_ok(gait_scene_add_animation(scene, "late", &late, &failure));
    for (int node = 0; node < HERO_NODES; node++)
        for (gait_property property = GAIT_PROPERTY_TRANSLATION; property <= GAIT_PROPERTY_ROTATION;
             property++) {
            gait_track track;
            gait_track_init(&track, sizeof track);
            if (!gait_scene_track(scene, HERO_IN_PLACE + HERO_WALK, node, property, &track))
                continue;
            int width = property == GAIT_PROPERTY_ROTATION ? 4 : 3;
            int period = gt_imax(track.count - 1, 1);
            float times[HERO_RATE + 1], values[4 * (HERO_RATE + 1)];
            memcpy(times, track.times, track.count * sizeof *times);
            for (int i = 0; i < track.count * width; i++)
                values[i] = track.values[(i + period / 2 * width) % (period * width)];
            set_keys(scene, late, node, property, GAIT_INTERPOLATION_LINEAR, times, values,
                     track.count);
        }
    return late;
}

/* Whether a clip has a plant of this foot within a tick of a time, across its seam too. */
static bool plants_near(const gait_clip *clip, int joint, double time, bool reversed) {
    double period = gait_clip_to(clip) - gait_clip_from(clip);
    for (int i = 0; i < gait_clip_footfall_count(clip); i++) {
        double plant, lift;
        if (gait_clip_footfall(clip, i, &plant, &lift) == joint &&
            fabs(remainder(time - (reversed ? lift : plant), period)) < 0.04)
            return true;
    }
    return false;
}

/* Plays for six seconds. Counts the footsteps, and those at which a player plants the same foot. */
static void count_plants(const gait_clip *clip, int player, bool reversed, int *plants,
                         int *together) {
    gait_event event;
    gait_event_init(&event, sizeof event);
    *plants = 0;
    *together = 0;
    for (int i = 0; i < 6 * 47; i++) {
        rig_tick(1.0 / 47);
        while (gait_character_poll(rig, &event)) {
            if (event.kind != GAIT_EVENT_PLANT) continue;
            ++*plants;
            *together += plants_near(clip, event.joint, gait_character_time(rig, player), reversed);
        }
    }
}

static void assert_in_step(const gait_clip *other, double speed, gait_sync by, bool in_step) {
    rig_begin(RIG_PLAIN);
    int group = rig_sync(by);
    int blend = rig_blend(GAIT_NONE, true);
    int plants;
    int together;
    next_play.sync = group;
    next_play.start = 0.1;
    next_attach.weight = 1.001;
    rig_clip(blend, rig_hero(HERO_WALK));
    next_play.sync = group;
    next_play.speed = speed;
    int follower = rig_clip(blend, other);
    rig_finish();
    count_plants(other, follower, speed < 0, &plants, &together);
    assert_in_range(plants, 12, 14);
    /* Out of step, one foot's contact is cut by the seam, which looks like a plant. */
    assert_in_range(together, in_step ? plants : 0, in_step ? plants : plants / 2);
}

TEST(synced_feet_land_on_the_same_tick) {
    gait_scene *scene;
    gait_pack *pack;
    const gait_clip *late;
    assert_ok(hero_create(NULL, &scene, &failure));
    assert_ok(gait_pack_create(scene, NULL, NULL, &pack, &failure));
    assert_ok(gait_pack_add_clip(pack, scene, add_late_walk(scene), NULL, &late, &failure));
    assert_in_step(late, 1, GAIT_SYNC_TIME, false);
    assert_in_step(late, 1, GAIT_SYNC_FOOTFALLS, true);
    assert_in_step(late, -1, GAIT_SYNC_FOOTFALLS, true);
    assert_in_step(rig_hero(HERO_RUN), 1, GAIT_SYNC_FOOTFALLS, true);
    gait_pack_destroy(pack);
    gait_scene_destroy(scene);
}

TEST(feet_plant_and_lift_by_turns_in_either_direction) {
    rig_begin(RIG_PLAIN);
    next_play.start = 0.1;
    rig_clip(GAIT_NONE, rig_hero(HERO_RUN));
    rig_finish();
    rig_tick(0.4);
    assert_string_equal(rig_events(), "lift plant");
    rig_tick(-0.4);
    assert_string_equal(rig_events(), "lift plant");
}

/* Ticks at 60 Hz, and checks that the feet plant by turns, where the pose has them. */
static int count_footsteps(double seconds, void (*steer)(int tick)) {
    gait_event event;
    gait_event_init(&event, sizeof event);
    int count = 0;
    int last = GAIT_NONE;
    for (int tick = 0; tick < seconds * 60; tick++) {
        if (steer) steer(tick);
        rig_tick(1.0 / 60);
        while (gait_character_poll(rig, &event)) {
            if (event.kind != GAIT_EVENT_PLANT) continue;
            assert_int_not_equal(event.joint, last);
            gait_dvec3 foot = hero_joint(rig_pose(), event.joint);
            double travel = gait_mover_place(gait_character_mover(rig)).position.z;
            assert_near(event.position.x, foot.x, 0.05);
            assert_near(event.position.y, 0, 0.12);
            assert_near(event.position.z, travel + foot.z, 0.2);
            last = event.joint;
            count++;
        }
    }
    return count;
}

TEST(a_blend_space_has_one_footstep_for_each_step) {
    static const hero_clip clips[] = {HERO_IDLE, HERO_WALK, HERO_RUN};
    for (int third = 1; third <= 4; third++) {
        rig_begin(RIG_PLAIN);
        int group = rig_sync(GAIT_SYNC_FOOTFALLS);
        int space = rig_space(GAIT_NONE, 1, 1);
        for (int i = 0; i < 3; i++) {
            next_play.sync = group;
            rig_clip(space, rig_hero(clips[i]));
        }
        rig_finish();
        assert_ok(gait_character_set_point(rig, space, 0.4 * third, 0, &failure));
        assert_in_range(count_footsteps(6, NULL), 12, 14);
    }
}

/* Jumps three ticks forwards and back by turns, as motion matching does between like frames. */
static void jitter(int tick) {
    double jump = tick % 14 == 0 ? 0.05 : tick % 14 == 7 ? -0.05 : 0;
    double time = fmod(gait_character_time(rig, 0) + jump + 1, 1);
    assert_ok(gait_character_seek(rig, 0, time, &failure));
}

TEST(jumps_neither_skip_nor_repeat_a_footstep) {
    rig_begin(RIG_PLAIN);
    rig_clip(GAIT_NONE, rig_hero(HERO_WALK));
    int top = rig_switch(GAIT_NONE);
    int stop; /* It never plays, but makes the graph one whose nodes jump. */
    gait_curve *curve;
    assert_ok(gait_curve_of_clip(rig_hero(HERO_STOP), "stop", GAIT_BASIS_POSITION, NULL, &curve,
                                 &failure));
    assert_ok(
        gait_graph_add_distance(rig_graph, rig_hero(HERO_STOP), curve, NULL, &stop, &failure));
    assert_ok(gait_graph_attach(rig_graph, top, 0, NULL, &failure));
    assert_ok(gait_graph_attach(rig_graph, top, stop, NULL, &failure));
    rig_finish();
    assert_in_range(count_footsteps(14, jitter), 27, 28); /* The first jump may pass one. */
    gait_curve_destroy(curve);
}

RUN(CASE(synced_feet_land_on_the_same_tick), CASE(feet_plant_and_lift_by_turns_in_either_direction),
    CASE(a_blend_space_has_one_footstep_for_each_step),
    CASE(jumps_neither_skip_nor_repeat_a_footstep))

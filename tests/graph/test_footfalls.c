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

/* Plays two clips for six seconds. Counts the first one's plants, and those that the second makes
 * with the same foot in the same tick. */
static void count_plants(int first, int *plants, int *together) {
    gait_event event;
    gait_event_init(&event, sizeof event);
    *plants = 0;
    *together = 0;
    for (int i = 0; i < 6 * 47; i++) {
        int feet[2] = {GAIT_NONE, GAIT_NONE};
        rig_tick(1.0 / 47);
        while (gait_character_poll(rig, &event))
            if (event.kind == GAIT_EVENT_PLANT) feet[event.node != first] = event.joint;
        *plants += feet[0] != GAIT_NONE;
        *together += feet[0] != GAIT_NONE && feet[0] == feet[1];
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
    int walk = rig_clip(blend, rig_hero(HERO_WALK));
    next_play.sync = group;
    next_play.speed = speed;
    rig_clip(blend, other);
    rig_finish();
    count_plants(walk, &plants, &together);
    assert_in_range(plants, 12, 14);
    assert_int_equal(together, in_step ? plants : 0);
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

RUN(CASE(synced_feet_land_on_the_same_tick), CASE(feet_plant_and_lift_by_turns_in_either_direction))

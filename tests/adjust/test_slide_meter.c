/* The slide meter, on the demo character's walk. Its planted feet stand exactly still when the
 * actor moves at the clip's speed, so if the actor also drifts sideways they slide by that drift.
 */
#include "support/rig_legs.h"

#include <stdlib.h>

static const double WALK_SPEED = 1.4; /* In meters per second. */
static const double PLATFORM = 0.3;   /* The height of the ground in one test, in meters. */

static const gait_legs *legs;
static gait_slide_meter *meter;
static gait_footing footing;

static void start(void) {
    rig_begin(RIG_PLAIN);
    rig_clip(GAIT_NONE, rig_hero(HERO_WALK));
    rig_finish();
    legs = rig_legs();
    free(meter);
    meter = calloc(1, gait_slide_meter_size(legs));
    gait_footing_init(&footing, sizeof footing);
}

/* Walks for two seconds, drifting along +X. Both speeds are in meters per second. */
static double slide_at(double drift, int rate) {
    footing.dt = 1.0 / rate;
    for (int tick = 0; tick < 2 * rate; tick++) {
        rig_tick(footing.dt);
        footing.actor.x += drift * footing.dt;
        footing.actor.z += WALK_SPEED * footing.scale * footing.dt;
        assert_ok(gait_slide_meter_update(legs, meter, &footing, rig_pose(), &failure));
    }
    double height = gait_skeleton_height(gait_clip_skeleton(rig_hero(HERO_WALK)));
    return gait_slide_meter_read(meter) * height * footing.scale;
}

TEST(it_reads_the_actors_drift_at_any_rate) {
    const int rates[] = {20, 60, 144};
    for (int i = 0; i < 3; i++) {
        start();
        assert_near(slide_at(0, rates[i]), 0, 0.01);
        start();
        assert_near(slide_at(0.5, rates[i]), 0.5, 0.03);
    }
}

TEST(it_allows_for_the_actors_scale) {
    start();
    footing.scale = 3;
    assert_near(slide_at(1.5, 60), 1.5, 0.09);
}

static bool find_platform(void *context, gait_dvec3 from, gait_dvec3 to, gait_dvec3 *point,
                          gait_dvec3 *normal) {
    (void)context;
    *point = (gait_dvec3){from.x, PLATFORM, from.z};
    *normal = (gait_dvec3){0, 1, 0};
    return from.y >= PLATFORM && to.y <= PLATFORM;
}

TEST(only_feet_on_the_hosts_ground_count) {
    const gait_ground ground = {find_platform, NULL};
    start();
    footing.ground = &ground;
    footing.actor.y = PLATFORM + 0.2;
    assert_near(slide_at(0.5, 60), 0, 0);
    footing.actor.y = PLATFORM;
    assert_near(slide_at(0.5, 60), 0.5, 0.03);
}

TEST(a_teleport_does_not_count) {
    start();
    slide_at(0, 60);
    footing.actor.x = 100;
    footing.dt = -1;
    assert_ok(gait_slide_meter_update(legs, meter, &footing, rig_pose(), &failure));
    assert_near(slide_at(0, 60), 0, 0.01);
    assert_fails(gait_slide_meter_update(legs, NULL, &footing, rig_pose(), &failure),
                 GAIT_ERROR_ARGUMENT, "no slide meter");
}

RUN(CASE(it_reads_the_actors_drift_at_any_rate), CASE(it_allows_for_the_actors_scale),
    CASE(only_feet_on_the_hosts_ground_count), CASE(a_teleport_does_not_count))

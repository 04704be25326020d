/* A controller of the demo character's clips, and one character of it. There is one at a time:
 * steered_begin frees the last, and so does the end of the program. */
#ifndef TESTS_CONTROL_STEERED_H
#define TESTS_CONTROL_STEERED_H

#include "hero.h"
#include "support/check.h"

#include <stdlib.h>

#define DT (1.0 / 60)
#define WALK_SPEED 1.4
#define RUN_SPEED 4.0

/* Sets of clips, with a bit for each hero_clip. */
enum {
    THREE_CLIPS = 1 << HERO_IDLE | 1 << HERO_WALK | 1 << HERO_RUN,
    ALL_CLIPS = (1 << HERO_CLIPS) - 1
};

static gait_pack *pack;
static gait_controller *controller;
static gait_character *hero;
static gait_pose *pose;

static inline void steered_end(void) {
    gait_pose_destroy(pose);
    gait_character_destroy(hero);
    gait_controller_destroy(controller);
    gait_pack_destroy(pack);
    pose = NULL;
    hero = NULL;
    controller = NULL;
    pack = NULL;
}

/* Makes the pack. Its clips are named "A" for the first hero_clip, and so on, so that no name can
 * help to cast them. `first` is 0, or HERO_IN_PLACE. */
static inline void steered_pack(unsigned clips, int first) {
    static bool registered;
    if (!registered) registered = atexit(steered_end) == 0;
    steered_end();
    gait_scene *scene;
    assert_ok(hero_create(NULL, &scene, &failure));
    assert_ok(gait_pack_create(scene, NULL, NULL, &pack, &failure));
    for (int i = 0; i < HERO_CLIPS; i++) {
        if (!(clips >> i & 1)) continue;
        char name[] = {(char)('A' + i), '\0'};
        assert_ok(gait_scene_rename_animation(scene, first + i, name, &failure));
        assert_ok(gait_pack_add_clip(pack, scene, first + i, NULL, NULL, &failure));
    }
    gait_scene_destroy(scene);
    assert_ok(gait_pose_create(gait_pack_skeleton(pack), NULL, &pose, &failure));
}

static inline hero_clip clip_of(const gait_clip *clip) {
    return (hero_clip)(gait_clip_name(clip)[0] - 'A');
}

static inline void steered_begin(unsigned clips) {
    steered_pack(clips, 0);
    assert_ok(gait_controller_create(pack, NULL, NULL, &controller, &failure));
}

/* Replaces the character with a new one. */
static inline void steered_character(gait_style style) {
    gait_character_destroy(hero);
    assert_ok(gait_character_create(gait_controller_graph(controller), NULL, &hero, &failure));
    assert_ok(gait_character_set_style(hero, style, &failure));
}

static inline gait_dvec3 along(double degrees, double length) {
    return (gait_dvec3){length * sin(DEGREES(degrees)), 0, length * cos(DEGREES(degrees))};
}

static inline double apart(gait_dvec3 a, gait_dvec3 b) {
    return hypot(hypot(a.x - b.x, a.z - b.z), a.y - b.y);
}

static inline gait_dvec3 position(void) {
    return gait_mover_place(gait_character_mover(hero)).position;
}

static inline gait_locomotion doing(void) {
    gait_locomotion locomotion;
    gait_locomotion_init(&locomotion, sizeof locomotion);
    assert_ok(gait_character_locomotion(hero, &locomotion, &failure));
    return locomotion;
}

/* Ticks and poses for some seconds. Returns a bit for each hero_clip that had the most weight. */
static inline unsigned play(double seconds, const gait_physics *physics) {
    unsigned played = 0;
    for (long i = lround(seconds / DT); i > 0; i--) {
        assert_ok(gait_character_tick(hero, DT, physics, &failure));
        assert_ok(gait_character_pose(hero, pose, &failure));
        played |= 1U << (unsigned)clip_of(doing().clip) % 32;
    }
    return played;
}

static inline unsigned hold(gait_dvec3 velocity, const gait_dvec3 *facing, double seconds) {
    assert_ok(gait_character_steer(hero, velocity, facing, &failure));
    return play(seconds, NULL);
}

/* Where a joint of the last pose is in the world. */
static inline gait_dvec3 joint_position(int joint) {
    gait_matrix model[HERO_NODES];
    gait_matrix actor = gait_mover_matrix(gait_character_mover(hero));
    assert_ok(gait_pose_matrices(pose, &actor, model, sizeof *model, &failure));
    return (gait_dvec3){model[joint].m[12], model[joint].m[13], model[joint].m[14]};
}

/* Plays a second, and returns the distance that the actor moves. */
static inline gait_dvec3 travel_in_a_second(void) {
    gait_dvec3 before = position();
    play(1, NULL);
    gait_dvec3 after = position();
    return (gait_dvec3){after.x - before.x, after.y - before.y, after.z - before.z};
}

#endif

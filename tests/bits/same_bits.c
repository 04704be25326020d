/* Plays the scenario with each width of SIMD that the platform has, and compares hashes of the pack
 * and of the playback with the stored ones. It needs only libgait and libc, so it runs anywhere. */
#include "hero.h"
#include "pose/pose.h"
#include "scenario.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

/* A change to the pack's format or to the compiler changes the first hash, and a change to what a
 * character does changes the second. Store a new one once `.ci/run bits` shows that all platforms
 * agree on it. */
static const uint64_t STORED_PACK = 0xc9e16832c9090ff2;
static const uint64_t STORED_PLAYBACK = 0x766e296925049822;

static const uint64_t EMPTY_HASH = 0xcbf29ce484222325;

enum { TICKS = 720, ACT = 90 /* ticks */ };

static void add(uint64_t *hash, const void *bytes, size_t size) {
    for (size_t i = 0; i < size; i++) /* FNV-1a */
        *hash = (*hash ^ ((const unsigned char *)bytes)[i]) * 0x100000001b3;
}

static gait_dvec3 slide_along_wall(void *context, const gait_move_request *request) {
    (void)context;
    gait_dvec3 offset = request->offset;
    if (request->place.position.x + offset.x > 1) offset.x = 1 - request->place.position.x;
    return offset;
}

static void begin_act(const scenario *s, gait_character *hero, int act) {
    static const gait_mode modes[] = {GAIT_MODE_TRANSLATE, GAIT_MODE_ACCEL, GAIT_MODE_VELOCITY,
                                      GAIT_MODE_IGNORE};
    const int nodes[] = {s->space,    s->space,    s->space, s->stopping,
                         s->matching, s->matching, s->shot,  s->matching};
    gait_mover *mover = gait_character_mover(hero);
    must(gait_mover_set_mode(mover, modes[act < 4 ? act : act % 2], &failure));
    must(gait_character_play(hero, nodes[act], 0.25, &failure));
    must(gait_character_set_weight(hero, s->layer, act % 3 / 2.0, 0.4, &failure));
    gait_place target = gait_mover_place(mover);
    target.position.x -= 1.25;
    if (nodes[act] == s->shot) must(gait_character_set_target(hero, s->warp, &target, &failure));
}

static void steer(const scenario *s, gait_character *hero, int tick) {
    double left = 1 - (double)(tick % ACT) / ACT;
    double side = tick % 200 / 100.0 - 1;
    if (tick % ACT == 0) begin_act(s, hero, tick / ACT);
    must(gait_mover_set_velocity(gait_character_mover(hero), (gait_dvec3){0, 0, 1.5 * left},
                                 &failure));
    must(gait_character_set_point(hero, s->space, 0.5 * left, 3 * (1 - left), &failure));
    must(gait_character_set_distance(hero, s->stopping, 1.1 * left * left, &failure));
    must(gait_trajectory_set_stick(gait_character_trajectory(hero, s->matching),
                                   (gait_dvec3){side, 0, 0.5 * left}, &failure));
}

static void add_tick(uint64_t *hash, gait_character *hero, gait_pose *pose) {
    gait_matrix model[HERO_NODES], skinning[HERO_NODES - 1];
    gait_matrix actor = gait_mover_matrix(gait_character_mover(hero));
    gait_place place = gait_mover_place(gait_character_mover(hero));
    must(gait_character_pose(hero, pose, &failure));
    must(gait_pose_matrices(pose, &actor, model, sizeof *model, &failure));
    must(gait_pose_skinning(pose, 0, model, sizeof *model, skinning, sizeof *skinning, &failure));
    add(hash, &place, sizeof place);
    add(hash, model, sizeof model);
    add(hash, skinning, sizeof skinning);
    gait_event event;
    gait_event_init(&event, sizeof event);
    while (gait_character_poll(hero, &event))
        add(hash, (double[]){event.kind, event.node, event.seconds}, 3 * sizeof(double));
}

static uint64_t play(const scenario *s, gait_pose *pose) {
    uint64_t hash = EMPTY_HASH;
    gait_character *hero;
    must(gait_character_create(s->graph, NULL, &hero, &failure));
    for (int tick = 0; tick < TICKS; tick++) {
        steer(s, hero, tick);
        double dt = (1 + tick * 7 % 5) / 170.0;
        must(gait_character_tick(hero, dt, &(gait_physics){slide_along_wall, NULL}, &failure));
        add_tick(&hash, hero, pose);
    }
    gait_match match;
    gait_match_init(&match, sizeof match);
    must(gait_character_match(hero, s->matching, &match, &failure));
    gait_character_destroy(hero);
    return match.jumps > 1 ? hash : 0; /* a scenario that never jumps would prove too little */
}

static uint64_t hash_of_pack(const gait_pack *pack) {
    uint64_t hash = EMPTY_HASH;
    size_t size = gait_pack_size(pack);
    void *bytes = malloc(size);
    must(gait_pack_save(pack, bytes, size, &failure));
    add(&hash, bytes, size);
    free(bytes);
    return hash;
}

int main(void) {
    static const char *const names[] = {"scalar", "four lanes", "eight lanes"};
    scenario s = scenario_build();
    must(gait_pack_add_database(s.pack, s.database, &failure));
    uint64_t built = hash_of_pack(s.pack);
    printf("%016" PRIx64 " pack%s\n", built, built == STORED_PACK ? "" : ": not as stored");
    gait_pose *pose;
    must(gait_pose_create(gait_pack_skeleton(s.pack), NULL, &pose, &failure));
    int wrong = built != STORED_PACK;
    for (gt_simd_level simd = GT_SIMD_NONE; simd <= GT_SIMD_EIGHT; simd++) {
        if (gt_pose_set_simd(pose, simd) != simd) continue;
        uint64_t hash = play(&s, pose);
        printf("%016" PRIx64 " %s%s\n", hash, names[simd],
               hash == STORED_PLAYBACK ? "" : ": not as stored");
        wrong += hash != STORED_PLAYBACK;
    }
    gait_pose_destroy(pose);
    scenario_destroy(&s);
    return wrong > 0;
}

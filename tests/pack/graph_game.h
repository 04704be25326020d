/* For the tests and the fuzzer of graph files: a small pack that every kind of node can play, and a
 * player who sets a graph's parameters at random. */
#ifndef TESTS_PACK_GRAPH_GAME_H
#define TESTS_PACK_GRAPH_GAME_H

#include "hero.h"

#include <gait/gait.h>

#include <math.h>
#include <stdlib.h>

static inline void game_needs(gait_status status) {
    if (status != GAIT_OK) abort();
}

/* The demo character's idle, walk and stop, with the curve "stop" and a match database. */
static inline gait_pack *graph_game_pack(void) {
    static const hero_clip chosen[] = {HERO_IDLE, HERO_WALK, HERO_STOP};
    gait_scene *scene;
    gait_pack *pack;
    gait_database *database;
    gait_curve *curve;
    const gait_clip *clip;
    game_needs(hero_create(NULL, &scene, NULL));
    game_needs(gait_pack_create(scene, NULL, NULL, &pack, NULL));
    game_needs(gait_database_create(gait_pack_skeleton(pack), NULL, NULL, &database, NULL));
    for (int i = 0; i < 3; i++) {
        game_needs(gait_pack_add_clip(pack, scene, (int)chosen[i], NULL, &clip, NULL));
        game_needs(gait_database_add_clip(database, clip, NULL, NULL));
    }
    game_needs(gait_curve_of_clip(clip, "stop", GAIT_BASIS_POSITION, NULL, &curve, NULL));
    game_needs(gait_pack_add_curve(pack, clip, "stop", curve, NULL));
    game_needs(gait_database_finish(database, NULL));
    game_needs(gait_pack_add_database(pack, database, NULL));
    gait_curve_destroy(curve);
    gait_database_destroy(database);
    gait_scene_destroy(scene);
    return pack;
}

static inline double graph_game_random(uint64_t *seed) {
    *seed = *seed * 6364136223846793005U + 1442695040888963407U;
    return (double)(*seed >> 11) / (double)(1ULL << 53);
}

/* Sets some parameters, ticks and poses. Returns a checksum of the events. */
static inline double graph_game_tick(const gait_graph *graph, gait_character *character,
                                     gait_pose *pose, uint64_t *seed) {
    gait_parameter parameter;
    gait_parameter_init(&parameter, sizeof parameter);
    for (int i = 0; gait_graph_parameter(graph, i, &parameter); i++) {
        if (graph_game_random(seed) > 0.1) continue;
        double low = fmax(parameter.least, -10);
        double value = low + graph_game_random(seed) * (fmin(parameter.most, 10) - low);
        if (parameter.kind == GAIT_PARAMETER_BOOLEAN) value = value > 0;
        game_needs(gait_character_set(character, parameter.name, value, NULL));
    }
    game_needs(gait_character_tick(character, graph_game_random(seed) / 10, NULL, NULL));
    game_needs(gait_character_pose(character, pose, NULL));
    double sum = 0;
    gait_event event;
    gait_event_init(&event, sizeof event);
    for (int count = 1; count < 1000 && gait_character_poll(character, &event); count++)
        sum += count * (event.seconds + event.kind + 8 * event.node);
    return sum;
}

#endif

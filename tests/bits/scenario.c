/* Builds the pack and the graph that same_bits.c plays. */
#include "scenario.h"

#include "hero.h"

#include <stdio.h>
#include <stdlib.h>

gait_error failure;

void must(gait_status status) {
    if (status == GAIT_OK) return;
    puts(failure.message);
    exit(1);
}

/* The pack's clips. The walk and the run get their travel from the feet. */
enum { IDLE, WALK, RUN, STRAFE, ARC, START, STOP, JUMP, NOD, CLIPS };
static const int SOURCES[CLIPS] = {HERO_IDLE,
                                   HERO_IN_PLACE + HERO_WALK,
                                   HERO_IN_PLACE + HERO_RUN,
                                   HERO_STRAFE_LEFT,
                                   HERO_ARC_LEFT,
                                   HERO_START,
                                   HERO_STOP,
                                   HERO_JUMP,
                                   HERO_IDLE};

static void build_assets(scenario *s) {
    gait_scene *scene;
    const gait_clip *clips[CLIPS];
    gait_build_options how;
    gait_build_options_init(&how, sizeof how);
    must(hero_create(NULL, &scene, &failure));
    must(gait_pack_create(scene, NULL, NULL, &s->pack, &failure));
    for (int i = 0; i < CLIPS; i++) {
        how.additive = i == NOD;
        must(gait_pack_add_clip(s->pack, scene, SOURCES[i], &how, &clips[i], &failure));
    }
    gait_scene_destroy(scene);

    const gait_skeleton *skeleton = gait_pack_skeleton(s->pack);
    gait_database_clip_options mirrored;
    gait_database_clip_options_init(&mirrored, sizeof mirrored);
    mirrored.mirror = 1;
    must(gait_database_create(skeleton, NULL, NULL, &s->database, &failure));
    for (int i = IDLE; i <= STOP; i++)
        must(gait_database_add_clip(s->database, clips[i], &mirrored, &failure));
    must(gait_database_finish(s->database, &failure));
    must(gait_curve_of_clip(clips[STOP], "stop", GAIT_BASIS_POSITION, NULL, &s->curve, &failure));
    must(gait_legs_create(skeleton, clips, JUMP, NULL, NULL, &s->legs, &failure));
}

static int add_player(const scenario *s, int clip, int sync, int parent,
                      const gait_attach_options *attach) {
    gait_play_options play;
    gait_play_options_init(&play, sizeof play);
    play.sync = sync;
    if (clip == JUMP) play.wrap = GAIT_WRAP_ONCE;
    int node;
    must(gait_graph_add_player(s->graph, gait_pack_clip(s->pack, clip), &play, &node, &failure));
    must(gait_graph_attach(s->graph, parent, node, attach, &failure));
    return node;
}

static int add_choices(scenario *s) {
    gait_attach_options sudden;
    gait_attach_options_init(&sudden, sizeof sudden);
    sudden.transition = GAIT_TRANSITION_INERTIALIZE;
    int choices, sync;
    must(gait_graph_add_switch(s->graph, &choices, &failure));
    must(gait_graph_add_sync(s->graph, GAIT_SYNC_FOOTFALLS, &sync, &failure));
    must(gait_graph_add_blend_space(s->graph, 2, 1.5, &s->space, &failure));
    for (int clip = IDLE; clip <= STRAFE; clip++)
        add_player(s, clip, clip == IDLE ? GAIT_NONE : sync, s->space, NULL);
    must(gait_graph_add_distance(s->graph, gait_pack_clip(s->pack, STOP), s->curve, NULL,
                                 &s->stopping, &failure));
    must(gait_graph_add_matching(s->graph, s->database, NULL, &s->matching, &failure));
    must(gait_graph_attach(s->graph, choices, s->space, NULL, &failure));
    must(gait_graph_attach(s->graph, choices, s->stopping, &sudden, &failure));
    must(gait_graph_attach(s->graph, choices, s->matching, NULL, &failure));
    return choices;
}

scenario scenario_build(void) {
    scenario s = {0};
    build_assets(&s);
    gait_attach_options added;
    gait_attach_options_init(&added, sizeof added);
    added.join = GAIT_JOIN_ADD;
    int shots, top;
    must(gait_graph_create(NULL, NULL, &s.graph, &failure));
    must(gait_graph_add_one_shot(s.graph, &shots, &failure));
    must(gait_graph_attach(s.graph, shots, add_choices(&s), NULL, &failure));
    s.shot = add_player(&s, JUMP, GAIT_NONE, shots, NULL);
    must(gait_graph_add_blend(s.graph, true, &top, &failure));
    must(gait_graph_attach(s.graph, top, shots, NULL, &failure));
    s.layer = add_player(&s, NOD, GAIT_NONE, top, &added);
    must(gait_graph_add_motion_warp(s.graph, s.shot, NULL, &s.warp, &failure));
    must(gait_graph_add_leg_warp(s.graph, s.legs, NULL, NULL, &failure));
    must(gait_graph_add_foot_lock(s.graph, s.legs, NULL, &failure));
    must(gait_graph_finish(s.graph, top, &failure));
    return s;
}

void scenario_destroy(const scenario *built) {
    gait_graph_destroy(built->graph);
    gait_legs_destroy(built->legs);
    gait_curve_destroy(built->curve);
    gait_database_destroy(built->database);
    gait_pack_destroy(built->pack);
}

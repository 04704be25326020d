/* Builds a graph in C: a blend space of an idle, a walk and a run, under an attack that moves only
 * the upper body. example-graph hero_moves.glb */
#include "common.h"

/* Returns the blend space's node. */
static int add_locomotion(gait_graph *graph, const gait_pack *pack) {
    const char *names[] = {"idle", "walk", "run"};
    int moving;
    gait_play_options in_step;
    gait_play_options_init(&in_step, sizeof in_step);
    must(gait_graph_add_sync(graph, GAIT_SYNC_FOOTFALLS, &in_step.sync, &error));
    must(gait_graph_add_blend_space(graph, 1, 1.5, &moving, &error));
    for (int i = 0; i < 3; i++) {
        const gait_clip *clip;
        int player;
        must(gait_pack_find_clip(pack, names[i], &clip, &error));
        must(gait_graph_add_player(graph, clip, &in_step, &player, &error));
        must(gait_graph_attach(graph, moving, player, NULL, &error));
    }
    return moving;
}

/* Returns the node of a player that plays the attack once. */
static int add_attack(gait_graph *graph, const gait_pack *pack) {
    const gait_clip *punch;
    int attack;
    gait_play_options once;
    gait_play_options_init(&once, sizeof once);
    once.wrap = GAIT_WRAP_ONCE;
    must(gait_pack_find_clip(pack, "attack", &punch, &error));
    must(gait_graph_add_player(graph, punch, &once, &attack, &error));
    return attack;
}

static gait_mask *mask_upper_body(const gait_pack *pack) {
    gait_mask *upper_body;
    int spine;
    must(gait_skeleton_find_joint(gait_pack_skeleton(pack), "Spine", &spine, &error));
    must(gait_mask_create(gait_pack_skeleton(pack), NULL, &upper_body, &error));
    must(gait_mask_set_branch(upper_body, spine, 1, &error));
    return upper_body;
}

int main(int argc, char **argv) {
    gait_pack *pack = load_pack(argc, argv);
    gait_graph *graph;
    must(gait_graph_create(NULL, NULL, &graph, &error));
    int moving = add_locomotion(graph, pack);
    int attack = add_attack(graph, pack);
    gait_mask *upper_body = mask_upper_body(pack);

    int top;
    gait_attach_options layer;
    gait_attach_options_init(&layer, sizeof layer);
    layer.mask = upper_body;
    must(gait_graph_add_one_shot(graph, &top, &error));
    must(gait_graph_attach(graph, top, moving, NULL, &error));
    must(gait_graph_attach(graph, top, attack, &layer, &error));
    must(gait_graph_finish(graph, top, &error));

    gait_character *hero;
    gait_event event;
    gait_event_init(&event, sizeof event);
    must(gait_character_create(graph, NULL, &hero, &error));
    must(gait_character_set_point(hero, moving, 2.5, 0, &error));
    must(gait_character_play(hero, attack, GAIT_AUTO, &error));
    int attacks = 0;
    for (int frame = 0; frame < 120; frame++) {
        must(gait_character_tick(hero, 1.0 / 60, NULL, &error));
        while (gait_character_poll(hero, &event)) {
            if (event.kind == GAIT_EVENT_PLANT) printf("footstep at z = %.1f\n", event.position.z);
            if (event.kind == GAIT_EVENT_END && event.node == attack) attacks++;
        }
    }
    double ahead = gait_mover_place(gait_character_mover(hero)).position.z;
    expect(fabs(ahead - 2 * 2.5) < 0.1, "the attack changed the speed");
    expect(attacks == 1, "the attack did not end once");

    gait_character_destroy(hero);
    gait_graph_destroy(graph);
    gait_mask_destroy(upper_body);
    gait_pack_destroy(pack);
    return 0;
}

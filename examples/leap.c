/* Motion warping makes a jump of 1.5 m land on a ledge that is further off, higher and to one side:
 * example-leap hero.glb */
#include "common.h"

int main(int argc, char **argv) {
    gait_pack *pack = load_pack(argc, argv);
    gait_graph *graph;
    int jumping;
    gait_play_options once;
    gait_play_options_init(&once, sizeof once);
    once.wrap = GAIT_WRAP_ONCE;
    must(gait_graph_create(NULL, NULL, &graph, &error));
    must(gait_graph_add_player(graph, find_clip(pack, "jump"), &once, &jumping, &error));

    int warp;
    gait_warp_options window;
    gait_warp_options_init(&window, sizeof window);
    window.from = 0.9; /* The clip is in the air from 0.9 to 1.4 s. */
    window.to = 1.4;
    must(gait_graph_add_motion_warp(graph, jumping, &window, &warp, &error));
    must(gait_graph_finish(graph, jumping, &error));

    gait_character *hero;
    must(gait_character_create(graph, NULL, &hero, &error));
    gait_place ledge = {.position = {0.3, 0.4, 2}, .rotation = {0, 0, 0, 1}};
    must(gait_character_set_target(hero, warp, &ledge, &error));
    for (int frame = 0; frame < 84; frame++)
        must(gait_character_tick(hero, 1.0 / 60, NULL, &error));

    gait_dvec3 at = gait_mover_place(gait_character_mover(hero)).position;
    printf("After 1.4 s it is at (%.2f, %.2f, %.2f).\n", at.x, at.y, at.z);
    expect(hypot(hypot(at.x - 0.3, at.y - 0.4), at.z - 2) < 0.001, "it missed the ledge");

    gait_character_destroy(hero);
    gait_graph_destroy(graph);
    gait_pack_destroy(pack);
    return 0;
}

/* Rollback. A client hears of another player's input some ticks late, and guesses until then that
 * it has not changed. On each word it returns to a snapshot and replays, and so comes to the very
 * bits that the server has. Only the client poses. */
#include "common.h"

#include <string.h>

enum { TICKS = 600, LAG = 8 };

typedef struct input {
    double left, forward; /* the velocity that the stick asks for */
    bool jump;
} input;

static int moving, jump; /* nodes */

static void add_strides(gait_graph *graph, const gait_pack *pack) {
    const char *names[] = {"idle", "walk", "run", "walk_back", "strafe_left", "strafe_right"};
    gait_play_options in_step;
    gait_play_options_init(&in_step, sizeof in_step);
    must(gait_graph_add_sync(graph, GAIT_SYNC_FOOTFALLS, &in_step.sync, &error));
    must(gait_graph_add_blend_space(graph, 2, 1.5, &moving, &error));
    for (int i = 0; i < 6; i++) {
        int player;
        must(gait_graph_add_player(graph, find_clip(pack, names[i]), &in_step, &player, &error));
        must(gait_graph_attach(graph, moving, player, NULL, &error));
    }
}

static gait_graph *build_graph(const gait_pack *pack) {
    gait_graph *graph;
    must(gait_graph_create(NULL, NULL, &graph, &error));
    add_strides(graph, pack);

    int top;
    gait_play_options once;
    gait_attach_options sudden;
    gait_play_options_init(&once, sizeof once);
    gait_attach_options_init(&sudden, sizeof sudden);
    once.wrap = GAIT_WRAP_ONCE;
    sudden.transition = GAIT_TRANSITION_INERTIALIZE;
    must(gait_graph_add_one_shot(graph, &top, &error));
    must(gait_graph_add_player(graph, find_clip(pack, "jump"), &once, &jump, &error));
    must(gait_graph_attach(graph, top, moving, NULL, &error));
    must(gait_graph_attach(graph, top, jump, &sudden, &error));
    must(gait_graph_finish(graph, top, &error));
    return graph;
}

static input input_at(int tick) {
    return (input){0.5 * sin(tick * 0.03), 1.5 - 2 * cos(tick * 0.02), tick % 250 == 100};
}

static void simulate(gait_character *character, input now) {
    must(gait_character_set_point(character, moving, now.left, now.forward, &error));
    if (now.jump) must(gait_character_play(character, jump, GAIT_AUTO, &error));
    must(gait_character_tick(character, 1.0 / 60, NULL, &error));
}

static double apart(gait_character *a, gait_character *b) {
    gait_dvec3 p = gait_mover_place(gait_character_mover(a)).position;
    gait_dvec3 q = gait_mover_place(gait_character_mover(b)).position;
    return hypot(p.x - q.x, p.z - q.z);
}

int main(int argc, char **argv) {
    gait_pack *pack = load_pack(argc, argv);
    gait_graph *graph = build_graph(pack);
    gait_character *server, *client;
    gait_pose *pose;
    must(gait_character_create(graph, NULL, &server, &error));
    must(gait_character_create(graph, NULL, &client, &error));
    must(gait_pose_create(gait_pack_skeleton(pack), NULL, &pose, &error));

    size_t size = gait_character_block_size(client, GAIT_BLOCK_STATE);
    void *confirmed = malloc(size);
    expect(confirmed != NULL, "out of memory");
    memcpy(confirmed, gait_character_block(client, GAIT_BLOCK_STATE), size);

    double worst = 0;
    input guess = {0, 0, false};
    for (int tick = 1; tick <= TICKS; tick++) {
        simulate(server, input_at(tick));
        simulate(client, guess);
        worst = fmax(worst, apart(client, server));
        if (tick % LAG == 0) {
            must(gait_character_restore(client, GAIT_BLOCK_STATE, confirmed, size, &error));
            for (int late = tick - LAG + 1; late <= tick; late++)
                simulate(client, input_at(late));
            memcpy(confirmed, gait_character_block(client, GAIT_BLOCK_STATE), size);
            expect(memcmp(confirmed, gait_character_block(server, GAIT_BLOCK_STATE), size) == 0,
                   "the replay differs from the server");
            guess = input_at(tick);
            guess.jump = false;
        }
        must(gait_character_pose(client, pose, &error));
    }
    printf("guesses were up to %.3f m out; all %d replays gave the server's %zu bytes\n", worst,
           TICKS / LAG, size);
    expect(worst > 0.01, "the guesses were never wrong, so nothing was shown");

    free(confirmed);
    gait_pose_destroy(pose);
    gait_character_destroy(client);
    gait_character_destroy(server);
    gait_graph_destroy(graph);
    gait_pack_destroy(pack);
    return 0;
}

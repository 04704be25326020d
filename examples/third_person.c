/* A third-person character whose behaviour is all in third_person.json: locomotion, a jump, a roll,
 * an attack with a hit window, and a look-at. Edit that file while this runs.
 *
 *     example-third_person hero_moves.glb third_person.json SECONDS [--fast] */
#include "third_person.h"

static gait_graph *graph;
static gait_character *hero;

/* Moves the hero to the file's graph, if the file has changed and has no mistakes. */
static void reload(const gait_pack *pack, const char *path) {
    static char text[1 << 16], loaded[sizeof text];
    gait_graph *new_graph;
    gait_character *new_hero;
    if (!read_text(path, text, sizeof text) || strcmp(text, loaded) == 0) return;
    memcpy(loaded, text, sizeof text);
    if (!reported(gait_graph_parse(pack, text, NULL, &new_graph, &error))) return;
    must(gait_character_create(new_graph, NULL, &new_hero, &error));
    if (hero) must(gait_character_take_over(new_hero, hero, GAIT_AUTO, &error));
    gait_character_destroy(hero);
    gait_graph_destroy(graph);
    hero = new_hero;
    graph = new_graph;
}

int main(int argc, char **argv) {
    static const char *const buttons[] = {"looking", "attack", "jump", "roll"};
    expect(argc >= 4, "give hero_moves.glb, third_person.json and the seconds to play");
    gait_pack *pack = load_pack(2, argv);
    gait_pose *pose;
    gait_event event;
    gait_event_init(&event, sizeof event);
    must(gait_pose_create(gait_pack_skeleton(pack), NULL, &pose, &error));
    for (int frame = 0; frame < 60 * strtod(argv[3], NULL); frame++) {
        if (frame % 15 == 0) reload(pack, argv[2]);
        expect(hero != NULL, "there is no graph to play");
        /* A player who runs in a circle, and presses a button every two seconds. */
        reported(gait_character_set(hero, "moveX", 3 * sin(frame / 120.0), &error));
        reported(gait_character_set(hero, "moveZ", 3 * cos(frame / 120.0), &error));
        if (frame % 120 == 0)
            reported(gait_character_set(hero, buttons[frame / 120 % 4], 1, &error));
        must(gait_character_tick(hero, 1.0 / 60, NULL, &error));
        while (gait_character_poll(hero, &event))
            if (event.kind >= GAIT_EVENT_MARKER_BEGIN)
                printf("%s %s\n", event.name,
                       event.kind == GAIT_EVENT_MARKER_END ? "ends" : "begins");
        must(gait_character_pose(hero, pose, &error));
        if (frame % 120 == 30) print_explanation(hero);
        if (argc == 4) wait_for_frame(60);
    }
    gait_pose_destroy(pose);
    gait_character_destroy(hero);
    gait_graph_destroy(graph);
    gait_pack_destroy(pack);
}

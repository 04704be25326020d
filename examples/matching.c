/* From a file of clips to a character that a stick steers. It sets off, runs round a corner and
 * stops, and says which clips it chose and what each choice cost. */
#include "common.h"

static const double DT = 1.0 / 60;

static gait_database *build_database(const gait_pack *pack) {
    static const char *const names[] = {"idle",  "walk", "run",  "arc_left",
                                        "start", "stop", "plant"};
    gait_database *database;
    gait_database_clip_options options;
    gait_database_clip_options_init(&options, sizeof options);
    options.mirror = 1;
    must(gait_database_create(gait_pack_skeleton(pack), NULL, NULL, &database, &error));
    for (size_t i = 0; i < sizeof names / sizeof *names; i++)
        must(gait_database_add_clip(database, find_clip(pack, names[i]), &options, &error));
    must(gait_database_finish(database, &error));
    return database;
}

/* The player: a walk along +Z, a run along -X, and then nothing. */
static gait_dvec3 stick_at(double time) {
    return (gait_dvec3){time >= 5 && time < 9 ? -1 : 0, 0, time >= 1 && time < 5 ? 0.35 : 0};
}

static void explain(const gait_database *database, const gait_character *hero, int node,
                    double now) {
    static uint32_t told;
    gait_match match;
    gait_match_init(&match, sizeof match);
    must(gait_character_match(hero, node, &match, &error));
    if (match.jumps == told) return;
    told = match.jumps;
    double time;
    bool mirrored;
    const gait_clip *clip = gait_database_pose(database, match.winner, &time, &mirrored);
    printf("%5.2f s: %s%s at %.2f s;", now, gait_clip_name(clip), mirrored ? ", mirrored," : "",
           time);
    for (int i = 0; gait_database_feature_name(database, i); i++)
        printf(" %s %.2f", gait_database_feature_name(database, i),
               gait_character_match_cost(hero, node, match.winner, i));
    printf("\n");
}

int main(int argc, char **argv) {
    gait_pack *pack = load_pack(argc, argv);
    gait_database *database = build_database(pack);
    const gait_clip *walk = find_clip(pack, "walk");
    gait_legs *legs;
    gait_pose *pose;
    gait_graph *graph;
    gait_character *hero;
    int matching;
    must(gait_legs_create(gait_pack_skeleton(pack), &walk, 1, NULL, NULL, &legs, &error));
    must(gait_pose_create(gait_pack_skeleton(pack), NULL, &pose, &error));
    must(gait_graph_create(NULL, NULL, &graph, &error));
    must(gait_graph_add_matching(graph, database, NULL, &matching, &error));
    must(gait_graph_add_foot_lock(graph, legs, NULL, &error));
    must(gait_graph_finish(graph, matching, &error));
    must(gait_character_create(graph, NULL, &hero, &error));

    for (int tick = 0; tick * DT < 13; tick++) {
        gait_trajectory *wish = gait_character_trajectory(hero, matching);
        must(gait_trajectory_set_stick(wish, stick_at(tick * DT), &error));
        must(gait_character_tick(hero, DT, NULL, &error));
        must(gait_character_pose(hero, pose, &error));
        explain(database, hero, matching, tick * DT);
    }

    gait_dvec3 end = gait_mover_place(gait_character_mover(hero)).position;
    printf("It ends at (%.1f, %.1f).\n", end.x, end.z);
    expect(end.x < -10 && end.z > 4, "it did not follow the stick");
    expect(fabs(gait_character_delta(hero).z) < 1e-4, "it did not stop");
    gait_character_destroy(hero);
    gait_graph_destroy(graph);
    gait_pose_destroy(pose);
    gait_legs_destroy(legs);
    gait_database_destroy(database);
    gait_pack_destroy(pack);
    return 0;
}

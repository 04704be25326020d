/* A host written against release 0.1, on that release's declarations. It is never edited, and must
 * keep running against the shared libraries. */
#include "gait.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

static gait_error error;

#define REQUIRE(claim) ((claim) ? (void)0 : fail(#claim))
#define CALL(function, ...) REQUIRE(function(__VA_ARGS__, &error) == GAIT_OK)

static void fail(const char *claim) {
    printf("not so: %s\n%s\n", claim, error.message);
    exit(1);
}

/* The demo character walks 1.4 m in a second, and its arc turns it by 45 degrees. */
static gait_pack *convert(gait_scene *scene) {
    int arc;
    CALL(gait_scene_find_animation, scene, "arc_left", &arc);
    gait_extract_options options;
    gait_extract_options_init(&options, sizeof options);
    options.source = GAIT_SOURCE_ROOT;
    gait_analysis *analysis;
    CALL(gait_analyze, scene, arc, &options, NULL, &analysis);
    gait_summary found;
    gait_summary_init(&found, sizeof found);
    gait_analysis_summary(analysis, &found);
    REQUIRE(found.animation == arc && found.loops && fabs(found.cycle_rotation - atan(1)) < 1e-3);
    CALL(gait_extract, scene, analysis, "turning", NULL);
    gait_analysis_destroy(analysis);

    gait_build_options how;
    gait_build_options_init(&how, sizeof how);
    how.tolerance = 0.001;
    gait_pack *pack;
    CALL(gait_pack_build, scene, &how, NULL, &pack);
    return pack;
}

static gait_dvec3 stop_at_wall(void *wall, const gait_move_request *request) {
    gait_dvec3 offset = request->offset;
    offset.z = fmin(offset.z, *(double *)wall - request->place.position.z);
    return offset;
}

static void walk_into_wall(const gait_clip *walk, gait_pose *pose) {
    gait_graph *graph;
    gait_legs *legs;
    gait_character *hero;
    gait_play_options play;
    gait_play_options_init(&play, sizeof play);
    play.speed = 2;
    int player, plants = 0;
    CALL(gait_legs_create, gait_clip_skeleton(walk), &walk, 1, NULL, NULL, &legs);
    CALL(gait_graph_create, NULL, NULL, &graph);
    CALL(gait_graph_add_player, graph, walk, &play, &player);
    CALL(gait_graph_add_foot_lock, graph, legs, NULL);
    CALL(gait_graph_finish, graph, player);
    CALL(gait_character_create, graph, NULL, &hero);
    gait_mover_options moving;
    gait_mover_options_init(&moving, sizeof moving);
    moving.mode = GAIT_MODE_ACCEL;
    CALL(gait_mover_reset, gait_character_mover(hero), &moving);
    gait_physics physics = {stop_at_wall, &(double){2}};
    gait_event event;
    gait_event_init(&event, sizeof event);
    for (int tick = 0; tick < 50; tick++) {
        CALL(gait_character_tick, hero, 0.02, &physics);
        CALL(gait_character_pose, hero, pose);
        while (gait_character_poll(hero, &event))
            plants += event.kind == GAIT_EVENT_PLANT;
    }
    REQUIRE(plants >= 3 &&
            fabs(gait_mover_place(gait_character_mover(hero)).position.z - 2) < 1e-6);
    gait_character_destroy(hero);
    gait_graph_destroy(graph);
    gait_legs_destroy(legs);
}

static void match(const gait_clip *walk, const gait_clip *stop) {
    gait_curve *curve;
    CALL(gait_curve_of_clip, stop, "stop", GAIT_BASIS_POSITION, NULL, &curve);
    REQUIRE(fabs(gait_curve_distance(curve, 0) - 1.54) < 0.02);
    gait_curve_destroy(curve);

    gait_database *database;
    gait_database_report report;
    gait_database_report_init(&report, sizeof report);
    CALL(gait_database_create, gait_clip_skeleton(walk), NULL, NULL, &database);
    CALL(gait_database_add_clip, database, walk, NULL);
    CALL(gait_database_finish, database);
    gait_database_describe(database, &report);
    REQUIRE(report.searchable > 0 && fabs(report.fastest - 1.4) < 0.1);
    gait_database_destroy(database);
}

int main(int count, char **words) {
    gait_scene *scene;
    gait_pose *pose;
    const gait_clip *walk, *stop;
    REQUIRE(count == 2);
    CALL(gait_scene_load, words[1], NULL, NULL, &scene);
    gait_pack *pack = convert(scene);
    gait_scene_destroy(scene);
    REQUIRE(gait_pack_find_clip(pack, "crawl", &walk, NULL) == GAIT_ERROR_NOT_FOUND);
    CALL(gait_pack_find_clip, pack, "walk", &walk);
    CALL(gait_pack_find_clip, pack, "stop", &stop);
    CALL(gait_pose_create, gait_pack_skeleton(pack), NULL, &pose);
    walk_into_wall(walk, pose);
    match(walk, stop);
    gait_pose_destroy(pose);
    gait_pack_destroy(pack);
    return 0;
}

/* What a graph file does where it says nothing, and what a controller's explanation lists. */
#include "support/played.h"
#include "support/rig.h"

#include <stdio.h>
#include <stdlib.h>

static gait_pack *pack;
static gait_graph *graph;
static gait_character *hero;

/* The text has single quotes for double ones. */
static void begin(const char *body) {
    char text[1024];
    (void)snprintf(text, sizeof text, "{'version':1,'parameters':{'x':0,'z':0,'go':'trigger'},%s}",
                   body);
    for (char *quote = strchr(text, '\''); quote; quote = strchr(quote, '\''))
        *quote = '"';
    if (!pack) pack = hero_pack(NULL);
    gait_character_destroy(hero);
    gait_graph_destroy(graph);
    assert_ok(gait_graph_parse(pack, text, NULL, &graph, &failure));
    assert_ok(gait_character_create(graph, NULL, &hero, &failure));
}

static void set_and_play(const char *parameter, double value, double seconds) {
    assert_ok(gait_character_set(hero, parameter, value, &failure));
    assert_ok(gait_character_tick(hero, seconds, NULL, &failure));
}

static double weight_of(const char *name) {
    int node;
    assert_ok(gait_graph_find_node(graph, name, &node, &failure));
    return gait_character_weight(hero, node);
}

TEST(a_shot_plays_once) {
    begin("'root':{'type':'oneShot','children':[{'clip':'idle'},{'clip':'walk','play':'go'}]}");
    set_and_play("go", 1, 0.5);
    assert_near(weight_of("walk"), 1, 0);
    set_and_play("go", 0, 2);
    assert_near(weight_of("walk"), 0, 0);
}

/* The first player of each clip is not the state that the transitions mean. */
TEST(a_state_that_is_left_at_its_end_plays_once) {
    begin("'root':{'type':'machine','states':["
          "{'type':'blend','name':'both','children':[{'clip':'walk'},{'clip':'idle'}]},"
          "{'clip':'walk'},{'clip':'run','name':'idle'}],"
          "'transitions':[{'from':'both','to':'walk','when':'go'},{'from':['walk'],'to':'idle'}]}");
    set_and_play("go", 1, 0.5);
    assert_near(weight_of("both") + weight_of("idle"), 0, 0);
    set_and_play("go", 0, 2);
    assert_near(weight_of("idle"), 1, 0);
}

TEST(a_blend_space_fades_to_a_new_point) {
    begin("'root':{'type':'blendSpace','point':'z','children':["
          "{'clip':'idle','x':0},{'clip':'walk','x':1},{'clip':'run','x':2}]}");
    set_and_play("z", 1, 0.05);
    assert_near(weight_of("walk"), 0.25, 1e-6);
    for (int tick = 1; tick <= 4; tick++)
        set_and_play("z", 1 + tick / 10.0, 0.04);
    assert_near(weight_of("idle"), 0, 0);
    set_and_play("z", 1.4, 0.2);
    assert_near(weight_of("run"), 0.4, 1e-6);
}

/* The hero's head looks along its own +Z, however the armature is turned. */
TEST(a_look_at_finds_the_head_and_the_front) {
    gait_scene *scene;
    assert_ok(hero_create(NULL, &scene, &failure));
    /* A scene has no setter for this, and the hero's clips do not animate its armature. */
    ((gait_transform *)gait_scene_node_rest(scene, HERO_ARMATURE))->rotation =
        (gait_quat){0, 1, 0, 0};
    gait_pack *usual = pack;
    pack = pack_of(scene, NULL);
    begin("'root':{'clip':'idle'},'adjusters':[{'type':'lookAt','target':[1000,1.6,-1000]}]");
    gait_pose *pose = pose_of(pack);
    gait_matrix matrices[HERO_NODES];
    assert_ok(gait_character_pose(hero, pose, &failure));
    assert_ok(gait_pose_matrices(pose, NULL, matrices, sizeof *matrices, &failure));
    assert_near(matrices[HERO_HEAD].m[8], sqrt(0.5), 1e-3);
    assert_near(matrices[HERO_HEAD].m[10], -sqrt(0.5), 1e-3);
    char why[512];
    gait_character_explain(hero, why, sizeof why);
    assert_contains(why, "Adjuster (look-at): weight 1.00, aimed at 1000, 1.6, -1000");
    gait_pose_destroy(pose);
    gait_pack *done = pack;
    pack = usual;
    begin("'root':{'clip':'idle'}");
    gait_pack_destroy(done);
    gait_scene_destroy(scene);
}

static double number_after(const char *text, const char *words) {
    assert_contains(text, words);
    return strtod(strstr(strstr(text, words), "cost") + strlen("cost"), NULL);
}

TEST(a_controller_lists_the_runners_up_of_its_searches) {
    char why[2048];
    begin("'root':{'type':'controller','style':'matching','velocity':['x',0,'z']}");
    set_and_play("z", 1.4, 3);
    gait_character_explain(hero, why, sizeof why);
    assert_contains(why, "last search for a start:\n  winner \"start\"");
    const char *match = strstr(why, "last search for a match");
    assert_non_null(match);
    assert_contains(match, "winner \"walk\"");
    assert_true(number_after(match, "winner") <= number_after(match, "runner-up"));
}

RUN(CASE(a_shot_plays_once), CASE(a_state_that_is_left_at_its_end_plays_once),
    CASE(a_blend_space_fades_to_a_new_point), CASE(a_look_at_finds_the_head_and_the_front),
    CASE(a_controller_lists_the_runners_up_of_its_searches))

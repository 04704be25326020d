/* A live character moves to another graph, pack or list of clips. */
#include "support/played.h"
#include "support/rig.h"

#include <stdio.h>

static const double DT = 1.0 / 60;

typedef struct actor {
    gait_graph *graph;
    gait_character *character;
    gait_pose *pose;
} actor;

/* The text has single quotes for double ones. */
static actor actor_of(const gait_pack *pack, const char *body) {
    char text[1024];
    (void)snprintf(text, sizeof text, "{'version':1,%s}", body);
    for (char *quote = strchr(text, '\''); quote; quote = strchr(quote, '\''))
        *quote = '"';
    actor made = {.pose = pose_of(pack)};
    assert_ok(gait_graph_parse(pack, text, NULL, &made.graph, &failure));
    assert_ok(gait_character_create(made.graph, NULL, &made.character, &failure));
    return made;
}

static void dismiss(actor each) {
    gait_character_destroy(each.character);
    gait_graph_destroy(each.graph);
    gait_pose_destroy(each.pose);
}

static void play(actor each, int ticks) {
    for (int tick = 0; tick < ticks; tick++) {
        assert_ok(gait_character_tick(each.character, DT, NULL, &failure));
        assert_ok(gait_character_pose(each.character, each.pose, &failure));
    }
}

static void take_over(actor heir, actor old) {
    assert_ok(gait_character_take_over(heir.character, old.character, GAIT_AUTO, &failure));
    assert_ok(gait_character_pose(heir.character, heir.pose, &failure));
    assert_near(hero_apart(heir.pose, old.pose), 0, 1e-6);
}

static int node_of(actor each, const char *name) {
    int node;
    assert_ok(gait_graph_find_node(each.graph, name, &node, &failure));
    return node;
}

static double actor_z(actor each) {
    return gait_mover_place(gait_character_mover(each.character)).position.z;
}

#define BEFORE                                                                                     \
    "'parameters':{'go':false,'pace':1},'root':{'type':'machine','name':'m','states':["            \
    "{'clip':'idle'},{'clip':'walk','speed':'pace','markers':[{'name':'w','time':0.05,'length':0." \
    "5}]}],"                                                                                       \
    "'transitions':[{'to':'walk','when':'go','fade':0.5}]}"

/* The pack is another, and the parameters and the states are in another order. */
TEST(it_plays_on_by_name_in_the_middle_of_a_fade) {
    gait_pack *pack = hero_pack(NULL);
    gait_pack *reloaded = hero_pack(NULL);
    actor old = actor_of(pack, BEFORE);
    actor heir = actor_of(reloaded, "'parameters':{'extra':3,'pace':1,'go':false},'root':{'type':'"
                                    "machine','name':'m','states':["
                                    "{'clip':'run'},{'clip':'walk','speed':'pace','markers':[{'"
                                    "name':'a','time':0.9,'length':0.05},"
                                    "{'name':'w','time':0.05,'length':0.5}]},{'clip':'idle'}]}");
    assert_ok(gait_character_set(old.character, "go", 1, &failure));
    assert_ok(gait_character_set(old.character, "pace", 0.8, &failure));
    play(old, 15);
    take_over(heir, old);
    assert_int_equal(gait_character_state(heir.character, node_of(heir, "m")),
                     node_of(heir, "walk"));
    assert_near(gait_character_time(heir.character, node_of(heir, "walk")), 0.2, 1e-9);
    assert_near(gait_character_get(heir.character, "pace"), 0.8, 0);
    assert_near(gait_character_get(heir.character, "extra"), 3, 0);
    int begins = 0;
    int ends = 0;
    gait_event event;
    gait_event_init(&event, sizeof event);
    for (int tick = 0; tick < 30; tick++) {
        play(old, 1);
        play(heir, 1);
        assert_near(hero_apart(heir.pose, old.pose), 0, 0.02);
        while (gait_character_poll(heir.character, &event)) {
            begins += event.kind == GAIT_EVENT_MARKER_BEGIN;
            ends += event.kind == GAIT_EVENT_MARKER_END;
        }
    }
    assert_near(actor_z(heir), actor_z(old), 2e-3);
    assert_int_equal(begins, 0);
    assert_int_equal(ends, 1);
    dismiss(old);
    dismiss(heir);
    gait_pack_destroy(pack);
    gait_pack_destroy(reloaded);
}

/* A walking foot moves up to 0.06 m in a tick, and a cut to the idle would move it 0.3 m. The speed
 * decays along a smoothstep, which covers half of what 0.2 s of walking does. */
static void assert_stops_smoothly(actor heir, actor old) {
    take_over(heir, old);
    double start = actor_z(old);
    for (int tick = 0; tick < 20; tick++) {
        assert_ok(gait_character_pose(heir.character, old.pose, &failure));
        play(heir, 1);
        assert_near(hero_apart(heir.pose, old.pose), 0, 0.07);
    }
    assert_near(actor_z(heir) - start, 1.4 * 0.2 / 2, 0.02);
}

TEST(a_state_that_is_gone_fades_without_a_pop) {
    gait_pack *pack = hero_pack(NULL);
    actor old = actor_of(pack, BEFORE);
    actor heir = actor_of(pack, "'root':{'type':'machine','name':'m','states':[{'clip':'idle'}]}");
    assert_ok(gait_character_set(old.character, "go", 1, &failure));
    play(old, 60);
    assert_stops_smoothly(heir, old);
    dismiss(old);
    dismiss(heir);
    gait_pack_destroy(pack);
}

/* It is reloaded twice before anyone polls, and the graph that had the marker is gone by then. */
TEST(an_open_marker_that_is_gone_still_ends) {
    gait_pack *pack = hero_pack(NULL);
    actor each = actor_of(pack, BEFORE);
    assert_ok(gait_character_set(each.character, "go", 1, &failure));
    play(each, 15);
    for (int reloads = 0; reloads < 2; reloads++) {
        actor heir = actor_of(pack, "'root':{'clip':'idle'}");
        take_over(heir, each);
        dismiss(each);
        each = heir;
    }
    gait_event event;
    gait_event_init(&event, sizeof event);
    play(each, 1);
    assert_true(gait_character_poll(each.character, &event));
    assert_int_equal(event.kind, GAIT_EVENT_MARKER_END);
    assert_string_equal(event.name, "w");
    assert_false(gait_character_poll(each.character, &event));
    dismiss(each);
    gait_pack_destroy(pack);
}

/* A cut would move the hand 0.8 m in one tick. */
TEST(an_adjuster_that_comes_or_goes_fades) {
    static const char *const bodies[] = {
        "'root':{'clip':'idle'},'adjusters':[{'type':'lookAt','target':[5,1,2]},"
        "{'type':'reach','hand':'LeftHand','target':[0.3,1.6,0.4]}]",
        "'root':{'clip':'idle'}"};
    gait_pack *pack = hero_pack(NULL);
    actor each = actor_of(pack, bodies[1]);
    play(each, 10);
    for (int i = 0; i < 2; i++) {
        actor heir = actor_of(pack, bodies[i]);
        take_over(heir, each);
        for (int tick = 0; tick < 30; tick++) {
            assert_ok(gait_character_pose(heir.character, each.pose, &failure));
            play(heir, 1);
            assert_near(hero_apart(heir.pose, each.pose), 0, 0.15);
        }
        assert_int_equal(hero_joint(heir.pose, HERO_LEFT_HAND).y > 1.5, i == 0);
        dismiss(each);
        each = heir;
    }
    dismiss(each);
    gait_pack_destroy(pack);
}

TEST(an_edited_option_takes_effect) {
    gait_pack *pack = hero_pack(NULL);
    actor old = actor_of(
        pack, "'root':{'type':'blend','children':[{'clip':'walk'},{'clip':'run','weight':0}]}");
    actor heir = actor_of(pack, "'root':{'type':'blend','children':[{'clip':'walk','speed':2},{'"
                                "clip':'run','weight':0.5}]}");
    play(old, 6);
    take_over(heir, old);
    play(heir, 6);
    assert_near(gait_character_time(heir.character, node_of(heir, "walk")), 0.3, 1e-9);
    assert_near(gait_character_weight(heir.character, node_of(heir, "run")), 0.5, 0);
    dismiss(old);
    dismiss(heir);
    gait_pack_destroy(pack);
}

static actor actor_of_clips(const gait_pack *pack, const hero_clip *chosen, int count) {
    const gait_clip *clips[4];
    for (int i = 0; i < count; i++)
        clips[i] = gait_pack_clip(pack, (int)chosen[i]);
    actor made = {.pose = pose_of(pack)};
    assert_ok(gait_character_of_clips(clips, count, NULL, GAIT_SYNC_FOOTFALLS, NULL,
                                      &made.character, &failure));
    return made;
}

TEST(clips_are_added_and_removed) {
    gait_pack *pack = hero_pack(NULL);
    actor old = actor_of_clips(pack, (const hero_clip[]){HERO_WALK}, 1);
    actor more = actor_of_clips(pack, (const hero_clip[]){HERO_RUN, HERO_WALK}, 2);
    actor fewer = actor_of_clips(pack, (const hero_clip[]){HERO_IDLE}, 1);
    play(old, 40);
    take_over(more, old);
    play(old, 20);
    play(more, 20);
    assert_near(hero_apart(more.pose, old.pose), 0, 1e-4);
    assert_near(gait_character_weight(more.character, 0), 0, 0);
    assert_stops_smoothly(fewer, more);
    dismiss(old);
    dismiss(more);
    dismiss(fewer);
    gait_pack_destroy(pack);
}

TEST(a_graph_without_pose_history_can_only_cut) {
    gait_character *other;
    rig_begin(RIG_PLAIN);
    rig_line(GAIT_NONE, 0, 2, 1);
    rig_finish();
    rig_tick(0.25);
    assert_ok(gait_character_create(rig_graph, NULL, &other, &failure));
    assert_fails(gait_character_take_over(other, rig, 0.2, &failure), GAIT_ERROR_ARGUMENT,
                 "inertialize");
    assert_ok(gait_character_take_over(other, rig, 0, &failure));
    assert_near(gait_character_time(other, 0), 0.25, 0);
    gait_character_destroy(other);
}

RUN(CASE(it_plays_on_by_name_in_the_middle_of_a_fade),
    CASE(a_state_that_is_gone_fades_without_a_pop), CASE(an_open_marker_that_is_gone_still_ends),
    CASE(an_adjuster_that_comes_or_goes_fades), CASE(an_edited_option_takes_effect),
    CASE(clips_are_added_and_removed), CASE(a_graph_without_pose_history_can_only_cut))

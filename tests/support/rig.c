/* Implements the test helpers of rig.h. */
#include "support/rig.h"

#include <stdio.h>
#include <stdlib.h>

enum { MOST_MOTIONS = 64 };

gait_graph *rig_graph;
gait_character *rig;
gait_play_options next_play;
gait_attach_options next_attach;

static gait_motion *motions[MOST_MOTIONS];
static int motion_count, top;

static void end(void) {
    gait_character_destroy(rig);
    gait_graph_destroy(rig_graph);
    rig = NULL;
    while (motion_count > 0)
        gait_motion_destroy(motions[--motion_count]);
}

void rig_begin(int flags) {
    if (rig_graph)
        end();
    else
        assert_int_equal(atexit(end), 0);
    gait_graph_options options;
    gait_graph_options_init(&options, sizeof options);
    options.keep_speed = flags & RIG_KEEP_SPEED;
    options.inertialize = flags & RIG_INERTIALIZE;
    assert_ok(gait_graph_create(&options, NULL, &rig_graph, &failure));
    gait_play_options_init(&next_play, sizeof next_play);
    gait_attach_options_init(&next_attach, sizeof next_attach);
}

static int hung(int parent, int node) {
    if (parent == GAIT_NONE)
        top = node;
    else
        assert_ok(gait_graph_attach(rig_graph, parent, node, &next_attach, &failure));
    gait_attach_options_init(&next_attach, sizeof next_attach);
    return node;
}

int rig_clip(int parent, const gait_clip *clip) {
    int node;
    assert_ok(gait_graph_add_player(rig_graph, clip, &next_play, &node, &failure));
    gait_play_options_init(&next_play, sizeof next_play);
    return hung(parent, node);
}

static int rig_motion(int parent, gait_motion *motion) {
    assert_true(motion_count < MOST_MOTIONS);
    motions[motion_count++] = motion;
    next_play.motion = motion;
    return rig_clip(parent, NULL);
}

int rig_path(int parent, test_path path, double seconds) {
    return rig_motion(parent, motion_of(path, seconds));
}

int rig_line(int parent, double x, double z, double seconds) {
    gait_motion *motion;
    assert_ok(gait_motion_create((double[]){0, seconds}, (gait_delta[]){{0, 0, 0, 0}, {x, 0, z, 0}},
                                 2, NULL, &motion, &failure));
    return rig_motion(parent, motion);
}

int rig_blend(int parent, bool normalise) {
    int node;
    assert_ok(gait_graph_add_blend(rig_graph, normalise, &node, &failure));
    return hung(parent, node);
}

int rig_space(int parent, int dimensions, double max_rate) {
    int node;
    assert_ok(gait_graph_add_blend_space(rig_graph, dimensions, max_rate, &node, &failure));
    return hung(parent, node);
}

int rig_switch(int parent) {
    int node;
    assert_ok(gait_graph_add_switch(rig_graph, &node, &failure));
    return hung(parent, node);
}

int rig_one_shot(int parent) {
    int node;
    assert_ok(gait_graph_add_one_shot(rig_graph, &node, &failure));
    return hung(parent, node);
}

int rig_sync(gait_sync by) {
    int node;
    assert_ok(gait_graph_add_sync(rig_graph, by, &node, &failure));
    return node;
}

void rig_finish(void) {
    assert_ok(gait_graph_finish(rig_graph, top, &failure));
    assert_ok(gait_character_create(rig_graph, NULL, &rig, &failure));
}

gait_delta rig_tick(double dt) {
    assert_ok(gait_character_tick(rig, dt, NULL, &failure));
    return gait_character_delta(rig);
}

gait_delta rig_run(double seconds, int ticks) {
    gait_delta whole = {0, 0, 0, 0};
    for (int i = 0; i < ticks; i++)
        whole = gait_delta_then(whole, rig_tick(seconds / ticks));
    return whole;
}

const char *rig_events(void) {
    static const char *const kinds[] = {"end", "loop", NULL, "plant", "lift", "mode", "+", "-"};
    static char words[1024];
    gait_event event;
    gait_event_init(&event, sizeof event);
    size_t used = 0;
    words[0] = 0;
    while (gait_character_poll(rig, &event)) {
        const char *word = event.kind == GAIT_EVENT_MARKER ? event.name : kinds[event.kind];
        used += (size_t)snprintf(words + used, sizeof words - used, "%s%s%s", used ? " " : "", word,
                                 event.kind == GAIT_EVENT_MARKER ? "" : event.name);
        assert_true(used < sizeof words);
    }
    return words;
}

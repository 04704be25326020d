/* A pawn that physics moves hands over to a jump's root motion, lands, and hands back. No tick
 * leaves it standing, and none moves it twice. */
#include "common.h"

static const double DT = 1.0 / 60;
static const double SPEED = 1.4;

typedef struct pawn {
    gait_character *character;
    gait_mover *actor;
    int walk, jump; /* nodes */
    bool physics_ran, landed;
} pawn;

static gait_graph *build_graph(const gait_pack *pack, pawn *self) {
    gait_graph *graph;
    gait_play_options once;
    int top;
    gait_play_options_init(&once, sizeof once);
    once.wrap = GAIT_WRAP_ONCE;
    must(gait_graph_create(NULL, NULL, &graph, &error));
    must(gait_graph_add_switch(graph, &top, &error));
    must(gait_graph_add_player(graph, find_clip(pack, "walk"), NULL, &self->walk, &error));
    must(gait_graph_add_player(graph, find_clip(pack, "jump"), &once, &self->jump, &error));
    must(gait_graph_attach(graph, top, self->walk, NULL, &error));
    must(gait_graph_attach(graph, top, self->jump, NULL, &error));
    must(gait_graph_finish(graph, top, &error));
    return graph;
}

static void set_axes(pawn *self, gait_axis_mode mode) {
    for (gait_axis axis = GAIT_AXIS_X; axis <= GAIT_AXIS_Z; axis++)
        must(gait_character_set_axis(self->character, self->jump, axis, mode, &error));
}

static void start_jump(pawn *self) {
    must(gait_character_play(self->character, self->jump, 0.2, &error));
    set_axes(self, GAIT_AXIS_FORWARD);
    must(gait_mover_set_mode(self->actor, GAIT_MODE_TRANSLATE, &error));
}

static void handle_events(pawn *self) {
    gait_event event;
    gait_event_init(&event, sizeof event);
    while (gait_character_poll(self->character, &event)) {
        if (event.kind == GAIT_EVENT_MODE) {
            /* The next tick works in the new mode, so this is the time to stop or start physics. */
            gait_dvec3 velocity = {0, 0, event.mode == GAIT_MODE_IGNORE ? SPEED : 0};
            must(gait_mover_set_velocity(self->actor, velocity, &error));
        } else if (event.kind == GAIT_EVENT_END && event.node == self->jump) {
            /* Discarding keeps the mesh over the actor while the jump blends out. */
            set_axes(self, GAIT_AXIS_DISCARD);
            must(gait_mover_set_mode(self->actor, GAIT_MODE_IGNORE, &error));
            must(gait_character_play(self->character, self->walk, 0.2, &error));
            self->landed = true;
        }
    }
}

static gait_dvec3 open_floor(void *context, const gait_move_request *request) {
    ((pawn *)context)->physics_ran = true;
    return request->offset;
}

/* Ticks, and checks that either physics or the animation moved the pawn. */
static gait_dvec3 tick(pawn *self) {
    double before = gait_mover_place(self->actor).position.z;
    self->physics_ran = false;
    must(gait_character_tick(self->character, DT, &(gait_physics){open_floor, self}, &error));
    handle_events(self);
    gait_dvec3 at = gait_mover_place(self->actor).position;
    double step = self->physics_ran ? SPEED * DT : gait_character_delta(self->character).z;
    expect(fabs(at.z - before - step) < 1e-9, "a gap or a doubled step");
    return at;
}

int main(int argc, char **argv) {
    gait_pack *pack = load_pack(argc, argv);
    pawn self = {0};
    gait_graph *graph = build_graph(pack, &self);
    must(gait_character_create(graph, NULL, &self.character, &error));
    self.actor = gait_character_mover(self.character);
    gait_mover_options options;
    gait_mover_options_init(&options, sizeof options);
    options.mode = GAIT_MODE_IGNORE;
    must(gait_mover_reset(self.actor, &options, &error));
    must(gait_mover_set_velocity(self.actor, (gait_dvec3){0, 0, SPEED}, &error));

    gait_dvec3 start = {0, 0, 0};
    gait_dvec3 at = start;
    double highest = 0;
    for (int i = 0; i < 60; i++)
        start = tick(&self);
    start_jump(&self);
    for (int i = 0; i < 180 && !self.landed; i++) {
        at = tick(&self);
        highest = fmax(highest, at.y);
    }
    printf("jumped from z = %.2f to %.2f, %.2f m high, and landed at y = %.3f\n", start.z, at.z,
           highest, at.y);
    /* The clip goes 1.5 m, and the walk half of 0.28 m as it fades out. */
    expect(fabs(at.z - start.z - 1.64) < 0.02, "the jump is not as long as its clip");
    expect(highest > 0.2 && fabs(at.y) < 0.01, "the pawn did not rise and land");
    for (int i = 0; i < 60; i++)
        tick(&self);
    expect(self.physics_ran, "physics did not take over again");

    gait_character_destroy(self.character);
    gait_graph_destroy(graph);
    gait_pack_destroy(pack);
    return 0;
}

/* Implements the test helpers of everything.h. */
#include "support/everything.h"

#include "core/error.h"
#include "move/space.h"

#include <stdlib.h>
#include <string.h>

static struct {
    int top, moving, walker, shots, jump, stop, lap, matching, picker, warp, leash;
} nodes;

static gait_database *database;
static gait_curve *stop_curve, *lap_curve;
static gait_legs *legs;

static void make_assets(void) {
    const gait_clip *walk = rig_hero(HERO_WALK);
    const gait_skeleton *skeleton = gait_clip_skeleton(walk);
    assert_ok(gait_database_create(skeleton, NULL, NULL, &database, &failure));
    for (hero_clip clip = HERO_IDLE; clip <= HERO_PLANT; clip++)
        assert_ok(gait_database_add_clip(database, rig_hero(clip), NULL, &failure));
    assert_ok(gait_database_finish(database, &failure));
    assert_ok(gait_curve_of_clip(rig_hero(HERO_STOP), "stop", GAIT_BASIS_POSITION, NULL,
                                 &stop_curve, &failure));
    assert_ok(gait_curve_of_clip(walk, NULL, GAIT_BASIS_POSITION, NULL, &lap_curve, &failure));
    assert_ok(gait_legs_create(skeleton, &walk, 1, NULL, NULL, &legs, &failure));
}

static void add_matchers(void) {
    gait_distance_options looping;
    gait_distance_options_init(&looping, sizeof looping);
    looping.approach = GAIT_APPROACH_LOOP;
    looping.root_motion = 1;
    gait_picker_options stopping;
    gait_picker_options_init(&stopping, sizeof stopping);
    stopping.marker = "stop";
    assert_ok(gait_graph_add_distance(rig_graph, rig_hero(HERO_STOP), stop_curve, NULL, &nodes.stop,
                                      &failure));
    assert_ok(gait_graph_add_distance(rig_graph, rig_hero(HERO_WALK), lap_curve, &looping,
                                      &nodes.lap, &failure));
    assert_ok(gait_graph_add_matching(rig_graph, database, NULL, &nodes.matching, &failure));
    assert_ok(gait_graph_add_picker(rig_graph, database, &stopping, &nodes.picker, &failure));
    for (int node = nodes.stop; node <= nodes.picker; node++) {
        gait_attach_options how;
        gait_attach_options_init(&how, sizeof how);
        how.transition = node % 2 ? GAIT_TRANSITION_INERTIALIZE : GAIT_TRANSITION_CROSSFADE;
        assert_ok(gait_graph_attach(rig_graph, nodes.top, node, &how, &failure));
    }
}

static int looking, reaching;

static void add_aiming(void) {
    const gait_skeleton *skeleton = gait_clip_skeleton(rig_hero(HERO_WALK));
    gait_look_options look;
    gait_look_options_init(&look, sizeof look);
    look.head = HERO_HEAD;
    assert_ok(gait_graph_add_look_at(rig_graph, skeleton, &look, &looking, &failure));
    gait_reach_options reach;
    gait_reach_options_init(&reach, sizeof reach);
    reach.hand = HERO_LEFT_HAND;
    assert_ok(gait_graph_add_reach(rig_graph, skeleton, &reach, &reaching, &failure));
}

static void make_graph(void) {
    make_assets();
    rig_begin(RIG_INERTIALIZE);
    nodes.shots = rig_one_shot(GAIT_NONE);
    nodes.top = rig_switch(nodes.shots);
    nodes.moving = rig_space(nodes.top, 2, 1.5);
    int group = rig_sync(GAIT_SYNC_FOOTFALLS);
    for (hero_clip clip = HERO_IDLE; clip <= HERO_STRAFE_RIGHT; clip++) {
        next_play.sync = group;
        nodes.walker = rig_clip(nodes.moving, rig_hero(clip));
    }
    add_matchers();
    next_play.wrap = GAIT_WRAP_ONCE;
    next_play.axes[GAIT_AXIS_Y] = GAIT_AXIS_FORWARD;
    next_play.markers = &(gait_marker){"airborne", 0.9, 0.5};
    next_play.marker_count = 1;
    nodes.jump = rig_clip(nodes.shots, rig_hero(HERO_JUMP));
    assert_ok(gait_graph_add_motion_warp(rig_graph, nodes.jump, NULL, &nodes.warp, &failure));
    assert_ok(gait_graph_add_leash(rig_graph, 0.15, 0.3, &nodes.leash, &failure));
    assert_ok(gait_graph_add_leg_warp(rig_graph, legs, NULL, NULL, &failure));
    assert_ok(gait_graph_add_foot_lock(rig_graph, legs, NULL, &failure));
    add_aiming();
    rig_finish();
}

game game_open(uint64_t seed, const gait_space *space, double scale, gait_dquat tilt) {
    if (!database) make_graph();
    gait_mover_options options;
    gait_mover_options_init(&options, sizeof options);
    if (space) options.space = *space;
    options.physics_first = seed % 2 == 0;
    gt_quat turn =
        gt_quat_mul(gt_quat_from_doubles(tilt), gt_quat_from_doubles(options.space.rotation));
    game self = {NULL, NULL, {gt_quat_doubles(turn), options.space.scale * scale}, tilt, seed};
    assert_ok(gait_character_create(rig_graph, NULL, &self.character, &failure));
    assert_ok(
        gait_pose_create(gait_clip_skeleton(rig_hero(HERO_WALK)), NULL, &self.pose, &failure));
    gait_mover *mover = gait_character_mover(self.character);
    assert_ok(gait_mover_reset(mover, &options, &failure));
    assert_ok(gait_mover_set_scale(mover, scale, &failure));
    assert_ok(gait_mover_set_place(mover, (gait_place){{0, 0, 0}, tilt}, &failure));
    return self;
}

void game_close(game *self) {
    gait_pose_destroy(self->pose);
    gait_character_destroy(self->character);
}

static gait_dvec3 thought(const game *self, gait_dvec3 point) {
    gait_space back = gait_space_inverse(&self->world);
    return gait_space_point(&back, point);
}

gait_dvec3 game_position(const game *self) {
    return thought(self, gait_mover_place(gait_character_mover(self->character)).position);
}

static double any(game *self, double low, double high) {
    return random_between(&self->seed, low, high);
}

/* Along the floor, in the host's coordinates. */
static gait_dvec3 any_offset(game *self, double reach) {
    double x = any(self, -reach, reach);
    double z = any(self, -reach, reach);
    return gait_space_point(&self->world, (gait_dvec3){x, 0, z});
}

static gait_place any_place(game *self, double reach) {
    gait_dvec3 here = gait_mover_place(gait_character_mover(self->character)).position;
    double half = any(self, -1.5, 1.5);
    gait_dquat yaw = gait_space_rotation(&self->world, (gait_dquat){0, sin(half), 0, cos(half)});
    return (gait_place){
        gt_vec_add(here, any_offset(self, reach)),
        gt_quat_doubles(gt_quat_mul(gt_quat_from_doubles(yaw), gt_quat_from_doubles(self->tilt)))};
}

static gait_status steer_matchers(game *self, int choice) {
    gait_character *c = self->character;
    gait_trajectory *trajectory = gait_character_trajectory(c, nodes.matching);
    double unit = fabs(self->world.scale);
    gait_dvec3 direction = gt_vec_scale(any_offset(self, 1), 1 / unit);
    gait_dvec3 path[2];
    path[0] = any_place(self, 1).position;
    path[1] = any_place(self, 4).position;
    gait_pick pick;
    gait_pick_init(&pick, sizeof pick);
    pick.exit = direction;
    pick.distance = any(self, 0, 1) * unit;
    switch (choice) {
    case 0:
        return gait_trajectory_set_stick(trajectory, direction, &failure);
    case 1:
        return gait_trajectory_set_facing(trajectory, direction, &failure);
    case 2:
        return gait_trajectory_set_path(trajectory, path, 2, &failure);
    case 3:
        return gait_character_set_pick(c, nodes.picker, &pick, &failure);
    case 4:
        return gait_character_set_distance(c, nodes.stop, pick.distance, &failure);
    default:
        return gait_character_set_distance(c, nodes.lap, pick.distance / 10, &failure);
    }
}

static gait_status steer(game *self) {
    gait_character *c = self->character;
    gait_mover *mover = gait_character_mover(c);
    int choice = (int)any(self, 0, 60);
    int child = (int)any(self, 0, 5);
    double amount = any(self, -2, 2);
    gait_place place = any_place(self, 0.5);
    switch (choice) {
    case 6:
    case 7:
        return gait_character_play(c, child ? nodes.stop + child - 1 : nodes.moving, GAIT_AUTO,
                                   &failure);
    case 8:
        return gait_character_set_point(c, nodes.moving, amount, any(self, -1, 5), &failure);
    case 9:
        return gait_character_set_speed(c, nodes.walker, amount, &failure);
    case 10:
        return gait_character_seek(c, nodes.walker, amount, &failure);
    case 11:
        return child ? gait_character_stop(c, nodes.jump, 0.1, &failure)
                     : gait_character_play(c, nodes.jump, GAIT_AUTO, &failure);
    case 12:
        return gait_character_set_target(c, nodes.warp, &place, &failure);
    case 13:
        return gait_character_set_target(c, nodes.leash, child ? NULL : &place, &failure);
    case 14:
        return gait_mover_set_mode(mover, (gait_mode)(child % 4), &failure);
    case 15:
        return gait_mover_set_velocity(mover, any_offset(self, 2), &failure);
    case 16:
        return gait_character_inertialize(c, fabs(amount) / 4, &failure);
    case 17:
        return gait_character_aim(c, child % 2 ? looking : reaching, place.position,
                                  fabs(amount) / 2, 0.2, &failure);
    default:
        return choice < 6 ? steer_matchers(self, choice) : GAIT_OK;
    }
}

static gait_dvec3 wade(void *context, const gait_move_request *request) {
    (void)context;
    return gt_vec_scale(request->offset, 0.8);
}

/* A slope that passes through the actor. */
static bool find_slope(void *context, gait_dvec3 from, gait_dvec3 to, gait_dvec3 *point,
                       gait_dvec3 *normal) {
    const game *self = context;
    gait_dvec3 here = gait_mover_place(gait_character_mover(self->character)).position;
    *normal = gt_vec_unit(gait_space_point(&self->world, (gait_dvec3){0.2, 1, 0.1}));
    double above = gt_vec_dot(gt_vec_sub(from, here), *normal);
    double below = gt_vec_dot(gt_vec_sub(to, here), *normal);
    *point = gt_vec_lerp(from, to, above / (above - below));
    return above > 0 && below < 0;
}

static gait_status try_tick(game *self) {
    static const double ODD_TICKS[] = {0, -0.03, 0.7};
    gait_status steered = steer(self);
    int odd = (int)any(self, 0, 60);
    double dt = odd < 3 ? ODD_TICKS[odd] : any(self, 0.005, 0.04);
    GT_TRY(gait_character_set_pose_snapshot(self->character, nodes.picker, self->pose, &failure));
    GT_TRY(gait_character_tick(self->character, dt, &(gait_physics){wade, NULL}, &failure));
    GT_TRY(gait_character_pose_on(self->character, &(gait_ground){find_slope, self}, self->pose,
                                  &failure));
    return steered;
}

void game_tick(game *self) {
    assert_ok(try_tick(self));
}

/* Steering may be refused, as a path from an actor that is very far away is. */
static void play_on(game *self, int ticks) {
    enum { MOST_EVENTS = 100 };
    gait_event event;
    gait_event_init(&event, sizeof event);
    gait_match match;
    gait_match_init(&match, sizeof match);
    for (int tick = 0; tick < ticks; tick++) {
        assert_ok(gait_character_pose(self->character, self->pose, &failure));
        for (int node = nodes.matching; node <= nodes.picker; node++) {
            assert_ok(gait_character_match(self->character, node, &match, &failure));
            assert_true(match.pose == GAIT_NONE ||
                        gait_database_pose(database, match.pose, NULL, NULL));
        }
        (void)try_tick(self);
        for (int i = 0; i < MOST_EVENTS && gait_character_poll(self->character, &event); i++)
            assert_non_null(event.name);
    }
}

bool game_restore_and_play(game *self, gait_block block, const void *snapshot, int ticks) {
    size_t size = gait_character_block_size(self->character, block);
    void *before = malloc(size);
    assert_non_null(before);
    memcpy(before, gait_character_block(self->character, block), size);
    gait_status status = gait_character_restore(self->character, block, snapshot, size, &failure);
    assert_true(status == GAIT_OK || status == GAIT_ERROR_DATA);
    assert_true(memcmp(gait_character_block(self->character, block),
                       status == GAIT_OK ? snapshot : before, size) == 0);
    free(before);
    if (status == GAIT_OK) play_on(self, ticks);
    return status == GAIT_OK;
}

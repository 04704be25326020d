/* The blend space node: an input point gives weights to the two or three children around it. */
#include "core/triangulation.h"
#include "graph/blend.h"
#include "graph/fingerprint.h"
#include "graph/player.h"

/* Iterations towards a velocity that the children cannot give exactly at any rate. */
enum { RATE_ROUNDS = 8 };

/* Points closer than this fraction of the largest are equal, and so are rates within it. */
static const double BLEND_SPACE_TOLERANCE = 1e-6;

typedef struct blend_space_node {
    gt_node node;
    gt_triangulation mesh;
    double max_rate;
    int dimensions;
    bool measured; /* Whether every point is its player's measured velocity. */
} blend_space_node;

/* The playback rate is stored in the state after the fades. */
static double *blend_space_rate(const gait_character *character, const gt_node *node) {
    return (double *)(gt_fades(character, node) + node->child_count);
}

/* Finds the weights and playback rate that together come nearest to a velocity. The first guess is
 * exact if the mesh extends in that direction. */
static gt_spot solve_point_and_rate(const blend_space_node *self, gt_point wanted, double *rate) {
    gt_spot spot = gt_triangulation_nearest(&self->mesh, wanted);
    *rate = 1;
    double missed = gt_hypot(spot.point.x - wanted.x, spot.point.y - wanted.y);
    if (!self->measured || missed <= BLEND_SPACE_TOLERANCE * gt_hypot(wanted.x, wanted.y))
        return spot;
    double better = gt_triangulation_overshoot(&self->mesh, wanted);
    for (int round = 0; round < RATE_ROUNDS; round++) {
        better = gt_clamp(better, 1 / self->max_rate, self->max_rate);
        if (fabs(better - *rate) >= BLEND_SPACE_TOLERANCE) {
            *rate = better;
            spot = gt_triangulation_nearest(&self->mesh,
                                            (gt_point){wanted.x / better, wanted.y / better});
        } else if (round > 0) {
            break;
        }
        gt_point at = spot.point;
        double squared = at.x * at.x + at.y * at.y;
        if (squared > 0) better = (wanted.x * at.x + wanted.y * at.y) / squared;
    }
    return spot;
}

/* A synced blend's velocity is sum(weight * stride) / sum(weight * cycle). So for each velocity to
 * contribute its fraction, a player's weight must be that fraction over its cycle. */
static void allow_for_sync(const gt_node *node, gt_spot *spot) {
    const gt_player *players[3];
    double fractions[3];
    for (int i = 0; i < 3; i++) {
        players[i] = gt_as_player(node->children[spot->cell.corners[i]]);
        fractions[i] = spot->weights[i];
    }
    for (int i = 0; i < 3; i++) {
        if (!players[i]->group || fractions[i] == 0) continue;
        double together = 0;
        double rates = 0;
        for (int k = 0; k < 3; k++) {
            if (players[k]->group != players[i]->group) continue;
            together += fractions[k];
            rates += fractions[k] / gt_max(players[k]->beats.cycle, BLEND_SPACE_TOLERANCE);
        }
        spot->weights[i] = together * fractions[i] /
                           gt_max(players[i]->beats.cycle, BLEND_SPACE_TOLERANCE) / rates;
    }
}

void gt_blend_space_move(gait_character *character, const gt_node *node, double x, double y,
                         double seconds) {
    const blend_space_node *self = (const blend_space_node *)node;
    gt_point point = {x, self->dimensions == 1 ? 0 : y};
    gt_spot spot = solve_point_and_rate(self, point, blend_space_rate(character, node));
    if (self->measured) allow_for_sync(node, &spot);
    character->state->steered = true;
    for (int i = 0; i < node->child_count; i++) {
        double weight = 0;
        for (int corner = 0; corner < 3; corner++)
            if (spot.cell.corners[corner] == i && spot.weights[corner] > 0)
                weight = spot.weights[corner];
        /* A child that is fading out finishes on time, however the point moves on. */
        if (seconds == 0 || gt_fades(character, node)[i].target != (float)weight)
            gt_fade_to(character, node->children[i], weight, seconds);
    }
}

static void blend_space_init(gait_character *character, const gt_node *node) {
    gt_point first = ((const blend_space_node *)node)->mesh.points[0];
    gt_blend_space_move(character, node, first.x, first.y, 0);
}

static void blend_space_choose(gt_tick *tick, const gt_node *node,
                               const gt_inheritance *inherited) {
    gt_inheritance paced = *inherited;
    paced.rate = gt_min(inherited->rate * *blend_space_rate(tick->character, node), GT_MAX_CONTROL);
    gt_blend_choose(tick, node, &paced);
}

static double blend_space_remaining(const gait_character *character, const gt_node *node) {
    double rate = *blend_space_rate(character, node);
    return rate > 0 ? gt_blend_remaining(character, node) / rate : INFINITY;
}

static void blend_space_take_over(gait_character *character, const gt_node *node,
                                  const gait_character *from, const gt_node *old) {
    double max_rate = ((const blend_space_node *)node)->max_rate;
    *blend_space_rate(character, node) =
        gt_clamp(*blend_space_rate(from, old), 1 / max_rate, max_rate);
}

static gait_status blend_space_admit(const gt_node *node, gt_attachment *attachment,
                                     gait_error *error) {
    if (node->child_count == GT_MAX_TRIANGULATED)
        return GT_NODE_FAIL(error, node, GAIT_ERROR_LIMIT, "it takes at most %d children",
                            GT_MAX_TRIANGULATED);
    if (((const blend_space_node *)node)->dimensions == 1 && attachment->y != 0)
        return GT_NODE_FAIL(error, node, GAIT_ERROR_ARGUMENT, "in one dimension, y must be 0");
    return gt_blend_admit_plain(node, attachment, error);
}

static gait_status position_blend_child(blend_space_node *self, const gt_node *child,
                                        gait_error *error) {
    gt_point *point = &self->mesh.points[child->slot];
    if (child->attachment.placed) {
        *point = (gt_point){child->attachment.x, child->attachment.y};
        self->measured = false;
        return GAIT_OK;
    }
    if (!gt_as_player(child))
        return GT_NODE_FAIL(error, child, GAIT_ERROR_ARGUMENT,
                            "only a player has a velocity to measure; attach it with a point");
    gt_vec velocity =
        gt_vec_scale(gt_player_velocity(gt_as_player(child)), child->attachment.root_weight);
    *point = (gt_point){velocity.x, velocity.z};
    return GAIT_OK;
}

/* In one dimension a velocity becomes a signed speed, negative if the child moves against the
 * fastest one. The fastest is positive, unless another opposes it and it moves backwards or to the
 * right. */
static void project_to_speeds(blend_space_node *self) {
    gt_point *points = self->mesh.points;
    gt_point fastest = {0, 0};
    for (int i = 0; i < self->mesh.count; i++)
        if (!self->node.children[i]->attachment.placed &&
            gt_hypot(points[i].x, points[i].y) > gt_hypot(fastest.x, fastest.y))
            fastest = points[i];
    bool opposed = false;
    for (int i = 0; i < self->mesh.count; i++) {
        if (self->node.children[i]->attachment.placed) continue;
        bool against = points[i].x * fastest.x + points[i].y * fastest.y < 0;
        opposed = opposed || against;
        points[i] = (gt_point){gt_hypot(points[i].x, points[i].y) * (against ? -1 : 1), 0};
    }
    for (int i = 0; opposed && fastest.x + fastest.y < 0 && i < self->mesh.count; i++)
        if (!self->node.children[i]->attachment.placed) points[i].x = -points[i].x;
}

static gait_status check_points_differ(const blend_space_node *self, gait_error *error) {
    const gt_point *points = self->mesh.points;
    double farthest = BLEND_SPACE_TOLERANCE;
    for (int i = 0; i < self->mesh.count; i++)
        farthest = gt_max(farthest, gt_hypot(points[i].x, points[i].y));
    for (int a = 0; a < self->mesh.count; a++)
        for (int b = a + 1; b < self->mesh.count; b++)
            if (gt_hypot(points[a].x - points[b].x, points[a].y - points[b].y) <
                BLEND_SPACE_TOLERANCE * farthest)
                return GT_NODE_FAIL(error, &self->node, GAIT_ERROR_ARGUMENT,
                                    "nodes %d and %d are both at (%g, %g)",
                                    self->node.children[a]->id, self->node.children[b]->id,
                                    points[a].x, points[a].y);
    return GAIT_OK;
}

static gait_status blend_space_prepare(gait_graph *graph, gt_node *node, gait_error *error) {
    blend_space_node *self = (blend_space_node *)node;
    GT_TRY(gt_blend_prepare(graph, node, error));
    node->state_size += sizeof(double);
    self->mesh.count = node->child_count;
    self->measured = true;
    for (int i = 0; i < node->child_count; i++)
        GT_TRY(position_blend_child(self, node->children[i], error));
    if (self->dimensions == 1) project_to_speeds(self);
    GT_TRY(check_points_differ(self, error));
    return gt_triangulation_join(&graph->arena, &self->mesh, error);
}

static void blend_space_fingerprint(const gt_node *node, uint64_t *hash) {
    const blend_space_node *self = (const blend_space_node *)node;
    GT_HASH_NUMBERS(hash, self->max_rate, self->dimensions);
}

static bool blend_space_state_is_valid(const gt_node *node, const char *bytes) {
    double rate;
    memcpy(&rate, bytes + (size_t)node->child_count * sizeof(gt_fade), sizeof rate);
    return gt_blend_is_valid(node, bytes) &&
           gt_in_range(rate, 0, ((const blend_space_node *)node)->max_rate);
}

static const gt_kind BLEND_SPACE_KIND = {.name = "blend space",
                                         .steady = true,
                                         .admit = blend_space_admit,
                                         .prepare = blend_space_prepare,
                                         .fingerprint = blend_space_fingerprint,
                                         .state_is_valid = blend_space_state_is_valid,
                                         .init = blend_space_init,
                                         .enter = gt_blend_enter,
                                         .look_ahead = gt_blend_look_ahead,
                                         .take_over = blend_space_take_over,
                                         .remaining = blend_space_remaining,
                                         .choose = blend_space_choose};

gait_status gait_graph_add_blend_space(gait_graph *graph, int dimensions, double max_rate,
                                       int *node, gait_error *error) {
    if (dimensions != 1 && dimensions != 2)
        return GT_FAIL(error, GAIT_ERROR_ARGUMENT, "a blend space has 1 or 2 dimensions, not %d",
                       dimensions);
    GT_TRY(gt_check_control(max_rate, 1, "max_rate", error));
    gt_node *made;
    GT_TRY(gt_node_make(graph, &BLEND_SPACE_KIND, sizeof(blend_space_node), &made, error));
    made->is_blend_space = true;
    ((blend_space_node *)made)->dimensions = dimensions;
    ((blend_space_node *)made)->max_rate = max_rate;
    return gt_graph_add(graph, made, NULL, node, error);
}

gait_status gait_character_set_point(gait_character *character, int node, double x, double y,
                                     gait_error *error) {
    gt_node *found;
    GT_TRY(gt_character_find(character, node, &BLEND_SPACE_KIND, &found, error));
    GT_TRY(gt_check_control(x, -GT_MAX_CONTROL, "x", error));
    GT_TRY(gt_check_control(y, -GT_MAX_CONTROL, "y", error));
    if (((const blend_space_node *)found)->dimensions == 1 && y != 0)
        return GT_NODE_FAIL(error, found, GAIT_ERROR_ARGUMENT, "in one dimension, y must be 0");
    gt_blend_space_move(character, found, x, y, 0);
    return GAIT_OK;
}

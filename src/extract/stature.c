/* How tall the character is, and the pose in which it stands. */
#include "extract/body.h"

/* Where the rest pose is in doubt, the first frames of this many clips are measured. */
enum { CLIPS_MEASURED = 4 };

/* A rest pose this much lower than the clips' lies on its back, or is folded up. */
static const double LYING = 0.6;

/* One whose size differs from theirs by this factor is in another unit. */
static const double OTHER_UNIT = 3;

/* A snake has no height to speak of, so it counts as this share of its length. */
static const double FLATTEST = 0.15;

typedef struct bounds {
    gt_vec low, high;
} bounds;

static const bounds EMPTY = {{INFINITY, INFINITY, INFINITY}, {-INFINITY, -INFINITY, -INFINITY}};

static void include(bounds *box, gt_vec p) {
    box->low = (gt_vec){gt_min(box->low.x, p.x), gt_min(box->low.y, p.y), gt_min(box->low.z, p.z)};
    box->high =
        (gt_vec){gt_max(box->high.x, p.x), gt_max(box->high.y, p.y), gt_max(box->high.z, p.z)};
}

static gt_vec joint_extent(const gt_body *body, const gt_poser *pose) {
    bounds box = EMPTY;
    for (int i = 0; i < body->joint_count; i++)
        include(&box, gt_poser_position(pose, body->joints[i]));
    return body->joint_count > 0 ? gt_vec_sub(box.high, box.low) : (gt_vec){0, 0, 0};
}

static bool stands_like(gt_vec rest, gt_vec posed) {
    double size = gt_vec_length(rest), posed_size = gt_vec_length(posed);
    return rest.y >= LYING * posed.y && (size <= OTHER_UNIT * posed_size || posed_size == 0);
}

/* Replaces the rest pose with the tallest first frame, unless the two are alike. */
static gait_status consult_clips(const gait_scene *scene, const gt_affine *ground, gt_arena *arena,
                                 gt_body *body, gait_error *error) {
    gt_poser tallest = body->standing;
    gt_vec most = {0, 0, 0};
    for (int i = 0; i < gt_imin(scene->animation_count, CLIPS_MEASURED); i++) {
        gt_poser pose;
        GT_TRY(gt_poser_init(&pose, arena, scene, &scene->animations[i], ground, error));
        gt_vec extent = joint_extent(body, &pose);
        if (extent.y <= most.y) continue;
        most = extent;
        tallest = pose;
    }
    body->stands_at_rest = stands_like(joint_extent(body, &body->standing), most);
    if (!body->stands_at_rest) body->standing = tallest;
    return GAIT_OK;
}

/* For a body of one joint: a prop, or a stand-in box. */
static double mesh_height(const gait_scene *scene, const gt_body *body) {
    bounds box = EMPTY;
    for (const gt_mesh *mesh = scene->meshes; mesh < scene->meshes + scene->mesh_count; mesh++) {
        if (mesh->skin != GAIT_NONE || !body->is_joint[mesh->node]) continue;
        const gt_affine *world = &body->standing.nodes[mesh->node].world;
        for (int i = 0; i < mesh->count; i++)
            include(&box, gt_affine_point(world, gt_vec_from(mesh->positions[i])));
    }
    return box.high.y - box.low.y;
}

static void find_floor_and_head(gt_body *body) {
    double highest = -INFINITY;
    body->head = GAIT_NONE;
    body->floor = body->joint_count > 1 ? INFINITY : 0;
    for (int i = 0; i < body->joint_count; i++) {
        double y = gt_poser_position(&body->standing, body->joints[i]).y;
        if (y > highest) body->head = body->joints[i];
        highest = gt_max(highest, y);
        body->floor = gt_min(body->floor, y);
    }
}

gait_status gt_body_measure(const gait_scene *scene, const gt_poser *moving,
                            const gt_affine *ground, gt_arena *arena, gt_body *body,
                            gait_error *error) {
    GT_TRY(gt_poser_init(&body->standing, arena, scene, NULL, ground, error));
    body->stands_at_rest = true;
    gt_vec rest = joint_extent(body, &body->standing);
    bool upright = rest.y >= LYING * gt_max(rest.x, rest.z);
    if (!moving || !upright || !stands_like(rest, joint_extent(body, moving)))
        GT_TRY(consult_clips(scene, ground, arena, body, error));
    gt_vec extent = joint_extent(body, &body->standing);
    body->height = gt_max(extent.y, FLATTEST * gt_max(extent.x, extent.z));
    if (!(body->height > 0) && scene->mesh_count > 0) body->height = mesh_height(scene, body);
    if (!(body->height > 0) || !isfinite(body->height)) body->height = 1;
    body->size = gt_max(body->height, gt_max(extent.x, extent.z));
    find_floor_and_head(body);
    return GAIT_OK;
}

#include "extract/shape.h"

/* Rounding in the keys moves a still node this much, in character heights or radians. */
static const double NOISE = 1e-6;

/* A body that ends facing as it began has still turned if it went round a circle, and has only spun
 * if it stayed within this distance of a straight line, in character heights. */
static const double CIRCLE = 0.5;

/* A path is straight if it bows by less than this share of what its turn calls for. */
static const double LEAST_BOW = 0.35;

/* A path that passes either of its ends by this share of the way between them has doubled back. */
static const double OVERSHOOT = 0.25;

/* A path has come back if it ends within this fraction of its farthest distance. */
static const double REMAINDER = 0.2;

static gt_vec moved_by(const gt_keys *trace, int key) {
    return gt_vec_sub(gt_delta_offset(trace->keys[key]), gt_delta_offset(trace->keys[0]));
}

static gt_vec direction_of(const gt_keys *trace) {
    return gt_vec_unit(gt_vec_flat(moved_by(trace, trace->count - 1)));
}

bool gt_is_travel(const gt_subject *subject, double distance) {
    return distance >= gt_max(subject->options.min_travel, NOISE) * subject->height;
}

bool gt_goes_round(const gt_subject *subject, const gt_root_path *course) {
    return course->widest_turn > gt_max(GT_PI / 2, subject->options.min_turn) &&
           course->stray > CIRCLE * subject->body.size;
}

static bool is_turn(const gt_subject *subject, const gt_root_path *course) {
    double least = gt_max(subject->options.min_turn, NOISE);
    if (subject->options.rotation == GAIT_TURNING_OFF) return false;
    if (subject->options.rotation == GAIT_TURNING_ROOT) return course->widest_turn > NOISE;
    if (fabs(gt_wrap_angle(course->turn)) >= least) return true;
    return (fabs(course->turn) >= least && course->stray > CIRCLE * subject->height) ||
           gt_goes_round(subject, course);
}

static double farthest_distance(const gt_keys *trace) {
    double farthest = 0;
    for (int i = 0; i < trace->count; i++)
        farthest = gt_max(farthest, gt_vec_length(gt_vec_flat(moved_by(trace, i))));
    return farthest;
}

/* A spider's height is small beside its length, so what is left of its pounce may be a good part of
 * its height, and still no travel. */
static bool comes_back(const gt_subject *subject, const gt_keys *trace) {
    double distance = gt_vec_length(gt_vec_flat(moved_by(trace, trace->count - 1)));
    return gt_is_travel(subject, distance) &&
           distance < subject->options.min_travel * subject->body.size &&
           distance < REMAINDER * farthest_distance(trace);
}

gt_root_path gt_root_path_of(const gt_subject *subject, const gt_keys *trace) {
    gt_vec offset = moved_by(trace, trace->count - 1), direction = direction_of(trace);
    bool vertical = gt_is_on(subject->options.vertical);
    gt_root_path course = {.offset = vertical ? offset : gt_vec_flat(offset),
                           .turn = trace->keys[trace->count - 1].yaw};
    if (!gt_is_travel(subject, gt_vec_length(gt_vec_flat(offset)))) direction = (gt_vec){0, 0, 0};
    double highest = 0;
    for (int i = 0; i < trace->count; i++) {
        gt_vec moved = moved_by(trace, i);
        gt_vec along = gt_vec_scale(direction, gt_vec_dot(moved, direction));
        course.stray = gt_max(course.stray, gt_vec_distance(gt_vec_flat(moved), along));
        course.widest_turn = gt_max(course.widest_turn, fabs(trace->keys[i].yaw));
        highest = gt_max(highest, fabs(moved.y));
    }
    if (comes_back(subject, trace)) {
        course.stray = farthest_distance(trace);
        course.offset = (gt_vec){0, course.offset.y, 0};
    }
    course.turns = is_turn(subject, &course);
    course.travels = gt_is_travel(subject, gt_vec_length(course.offset)) ||
                     (vertical && gt_is_travel(subject, highest)) ||
                     (course.turns && course.stray > CIRCLE * subject->height);
    return course;
}

/* A gentle arc and its chord enclose chord^2 turn / 12. */
bool gt_turns_off_its_path(const gt_keys *trace, const gt_root_path *course) {
    double area = 0, chord = gt_vec_length(gt_vec_flat(course->offset));
    for (int i = 1; i < trace->count; i++) {
        gt_vec moved = moved_by(trace, i);
        area += gt_vec_cross(moved_by(trace, i - 1), moved).y / 2;
        double share = gt_vec_dot(moved, direction_of(trace)) / chord;
        if (share < -OVERSHOOT || share > 1 + OVERSHOOT) return false;
    }
    double expected = chord * chord * gt_min(fabs(course->turn), GT_PI) / 12;
    return fabs(area) < LEAST_BOW * expected && course->stray < chord / 4;
}

static void keep_along(gt_vec direction, gt_keys *motion) {
    for (int i = 0; i < motion->count; i++) {
        gait_delta *key = &motion->keys[i];
        double distance = gt_vec_dot(gt_delta_offset(*key), direction);
        *key = (gait_delta){direction.x * distance, key->y, direction.z * distance, key->yaw};
    }
}

void gt_shape_motion(gt_channels channels, gt_keys *trace) {
    gt_vec start = gt_delta_offset(trace->keys[0]), direction = direction_of(trace);
    for (int i = 0; i < trace->count; i++) {
        gait_delta *key = &trace->keys[i];
        double yaw = channels.turn ? key->yaw : 0;
        gt_vec offset = gt_vec_sub(gt_delta_offset(*key), gt_vec_turn(start, gt_sin_cos(yaw)));
        if (!channels.horizontal) offset = (gt_vec){0, offset.y, 0};
        *key = gt_delta_make(channels.vertical ? offset : gt_vec_flat(offset), yaw);
    }
    if (!channels.lateral && !channels.turn) keep_along(direction, trace);
}

double gt_shape_snap(const gt_subject *subject, gt_vec direction, double limit) {
    gt_vec x = gt_vec_unit(subject->character.x), z = gt_vec_unit(subject->character.z);
    gt_vec axis = fabs(z.y) <= fabs(x.y) ? z : x;
    double off = gt_atan2(axis.x, axis.z) - gt_atan2(direction.x, direction.z);
    off = gt_wrap_angle(4 * off) / 4;
    return fabs(off) <= limit ? off : 0;
}

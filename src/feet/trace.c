/* Decides whether a trace travels or turns, and extracts the chosen parts of it. See trace.h. */
#include "feet/trace.h"

/* Rounding in the keys moves a static node by this much, in character heights or radians. */
static const double KEY_NOISE = 1e-6;

/* A body that ends facing as it began has turned if it went around a circle. It has only spun if
 * it stayed within this distance of a straight line, in character heights. */
static const double CIRCLE_DISTANCE = 0.5;

/* A path is straight if it bows by less than this fraction of what its yaw would imply. */
static const double LEAST_BOW = 0.35;
/* A yaw that a stride alone could explain needs this fraction, as sway bows a path too. */
static const double LEAST_SLIGHT_BOW = 0.6;

/* A path has doubled back if it passes either of its ends by this fraction of the distance
 * between them. */
static const double DOUBLING_BACK = 0.25;

/* A path has come back if it ends within this fraction of its farthest distance. */
static const double COMEBACK_FRACTION = 0.2;

static gt_vec trace_offset(const gt_keys *trace, int key) {
    return gt_vec_sub(gt_delta_offset(trace->keys[key]), gt_delta_offset(trace->keys[0]));
}

static gt_vec trace_direction(const gt_keys *trace) {
    return gt_vec_unit(gt_vec_horizontal(trace_offset(trace, trace->count - 1)));
}

bool gt_is_travel(const gt_analysis_input *input, double distance) {
    return distance >= gt_max(input->options.min_travel, KEY_NOISE) * input->height;
}

bool gt_goes_round(const gt_analysis_input *input, const gt_root_path *root_path) {
    return root_path->widest_yaw > gt_max(GT_PI / 2, input->options.min_turn) &&
           root_path->deviation > CIRCLE_DISTANCE * input->body.size;
}

static bool counts_as_turn(const gt_analysis_input *input, const gt_root_path *root_path) {
    double least = gt_max(input->options.min_turn, KEY_NOISE);
    if (input->options.rotation == GAIT_TURNING_OFF) return false;
    if (input->options.rotation == GAIT_TURNING_ROOT) return root_path->widest_yaw > KEY_NOISE;
    if (fabs(gt_wrap_angle(root_path->yaw)) >= least) return true;
    return (fabs(root_path->yaw) >= least &&
            root_path->deviation > CIRCLE_DISTANCE * input->height) ||
           gt_goes_round(input, root_path);
}

static double farthest_distance(const gt_keys *trace) {
    double farthest = 0;
    for (int i = 0; i < trace->count; i++)
        farthest = gt_max(farthest, gt_vec_length(gt_vec_horizontal(trace_offset(trace, i))));
    return farthest;
}

/* Whether a trace returns nearly to its start. A spider is low for its length, so what is left
 * of its pounce may be much of its height and still not be travel. */
static bool comes_back(const gt_analysis_input *input, const gt_keys *trace) {
    double distance = gt_vec_length(gt_vec_horizontal(trace_offset(trace, trace->count - 1)));
    return gt_is_travel(input, distance) &&
           distance < input->options.min_travel * input->body.size &&
           distance < COMEBACK_FRACTION * farthest_distance(trace);
}

gt_root_path gt_root_path_of(const gt_analysis_input *input, const gt_keys *trace) {
    gt_vec offset = trace_offset(trace, trace->count - 1);
    gt_vec direction = trace_direction(trace);
    bool vertical = gt_is_on(input->options.vertical);
    gt_root_path root_path = {.offset = vertical ? offset : gt_vec_horizontal(offset),
                              .yaw = trace->keys[trace->count - 1].yaw};
    if (!gt_is_travel(input, gt_vec_length(gt_vec_horizontal(offset))))
        direction = (gt_vec){0, 0, 0};
    double highest = 0;
    for (int i = 0; i < trace->count; i++) {
        gt_vec moved = trace_offset(trace, i);
        gt_vec along = gt_vec_scale(direction, gt_vec_dot(moved, direction));
        root_path.deviation =
            gt_max(root_path.deviation, gt_vec_distance(gt_vec_horizontal(moved), along));
        root_path.widest_yaw = gt_max(root_path.widest_yaw, fabs(trace->keys[i].yaw));
        highest = gt_max(highest, fabs(moved.y));
    }
    if (comes_back(input, trace)) {
        root_path.deviation = farthest_distance(trace);
        root_path.offset = (gt_vec){0, root_path.offset.y, 0};
    }
    root_path.turns = counts_as_turn(input, &root_path);
    root_path.travels = gt_is_travel(input, gt_vec_length(root_path.offset)) ||
                        (vertical && gt_is_travel(input, highest)) ||
                        (root_path.turns && root_path.deviation > CIRCLE_DISTANCE * input->height);
    return root_path;
}

/* A gentle arc and its chord enclose an area of chord^2 * yaw / 12. */
bool gt_turns_off_its_path(const gt_keys *trace, const gt_root_path *root_path) {
    double area = 0;
    double chord = gt_vec_length(gt_vec_horizontal(root_path->offset));
    for (int i = 1; i < trace->count; i++) {
        gt_vec moved = trace_offset(trace, i);
        area += gt_vec_cross(trace_offset(trace, i - 1), moved).y / 2;
        double fraction = gt_vec_dot(moved, trace_direction(trace)) / chord;
        if (fraction < -DOUBLING_BACK || fraction > 1 + DOUBLING_BACK) return false;
    }
    double expected = chord * chord * gt_min(fabs(root_path->yaw), GT_PI) / 12;
    double bow = root_path->yaw > 0 ? area : -area;
    double least_bow = fabs(root_path->yaw) < GT_STRIDE_TWIST ? LEAST_SLIGHT_BOW : LEAST_BOW;
    return bow < least_bow * expected && root_path->deviation < chord / 4;
}

static void keep_along(gt_vec direction, gt_keys *motion) {
    for (int i = 0; i < motion->count; i++) {
        gait_delta *key = &motion->keys[i];
        double distance = gt_vec_dot(gt_delta_offset(*key), direction);
        *key = (gait_delta){direction.x * distance, key->y, direction.z * distance, key->yaw};
    }
}

void gt_trace_to_motion(gt_extracted_parts channels, gt_keys *trace) {
    gt_vec start = gt_delta_offset(trace->keys[0]);
    gt_vec direction = trace_direction(trace);
    for (int i = 0; i < trace->count; i++) {
        gait_delta *key = &trace->keys[i];
        double yaw = channels.yaw ? key->yaw : 0;
        gt_vec offset =
            gt_vec_sub(gt_delta_offset(*key), gt_vec_rotate_yaw(start, gt_sin_cos(yaw)));
        if (!channels.horizontal) offset = (gt_vec){0, offset.y, 0};
        *key = gt_delta_make(channels.vertical ? offset : gt_vec_horizontal(offset), yaw);
    }
    if (!channels.lateral && !channels.yaw) keep_along(direction, trace);
}

double gt_snap_yaw(const gt_analysis_input *input, gt_vec direction, double limit) {
    gt_vec x = gt_vec_unit(input->character.x);
    gt_vec z = gt_vec_unit(input->character.z);
    gt_vec axis = fabs(z.y) <= fabs(x.y) ? z : x;
    double off = gt_atan2(axis.x, axis.z) - gt_atan2(direction.x, direction.z);
    off = gt_wrap_angle(4 * off) / 4;
    return fabs(off) <= limit ? off : 0;
}

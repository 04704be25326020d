/* The stages that fill the feature matrix. They choose the features, measure each of them for
 * every row, and then normalise the columns so that squared distance is cost. */
#include "match/build/plan.h"

#include "rig/votes.h"

#include <gait/curve.h>

enum { MAX_FEATURE_FEET = 8, FEATURE_NAME_SIZE = 256 };

/* The default name of each gait_feature_kind. */
static const char *const FEATURE_KIND_NAMES[] = {
    "trajectory", "trajectory", "distance",
    "momentum",   "momentum",   "rate of turn",
    "location",   "velocity",   "location and velocity",
    "facing",     "height",     "offset",
    "custom"};

/* Sets the draft's feet, and the hips, to those that its takes agree on. */
static gait_status read_feet_and_hips(gt_draft *draft, int *hips, gait_error *error) {
    gt_body_votes votes;
    GT_TRY(gt_body_votes_init(&votes, draft->database.skeleton, &draft->scratch, error));
    GT_RESERVE(&draft->scratch, draft->feet, MAX_FEATURE_FEET, error);
    for (int i = 0; i < draft->takes.count; i++)
        gt_body_votes_add(&votes, &draft->database.views[i]);
    draft->feet.count = gt_body_votes_feet(&votes, draft->feet.items, MAX_FEATURE_FEET);
    *hips = votes.hips;
    return GAIT_OK;
}

static gait_status add_default_feature(gt_draft *draft, gait_feature_kind kind, int joint,
                                       gait_error *error) {
    gait_feature feature;
    gait_feature_init(&feature, sizeof feature);
    feature.kind = kind;
    feature.joint = joint;
    feature.name = "";
    return gt_plan_read_feature(draft->database.skeleton, &feature,
                                &draft->features.items[draft->features.count++], error);
}

/* Uses the caller's features, or the default set if there are none. */
static gait_status choose_features(gt_draft *draft, gait_error *error) {
    int hips;
    GT_TRY(read_feet_and_hips(draft, &hips, error));
    GT_RESERVE(&draft->scratch, draft->features, GT_MAX_FEATURES, error);
    for (int i = 0; i < draft->plan->features.count; i++)
        draft->features.items[draft->features.count++] = draft->plan->features.items[i];
    if (draft->features.count > 0) return GAIT_OK;
    GT_TRY(add_default_feature(draft, GAIT_FEATURE_TRAJECTORY_2D, GAIT_NONE, error));
    for (int i = 0; i < draft->feet.count; i++)
        GT_TRY(add_default_feature(draft, GAIT_FEATURE_BONE_LOCATION_VELOCITY, draft->feet.items[i],
                                   error));
    return add_default_feature(
        draft, hips == GAIT_NONE ? GAIT_FEATURE_MOMENTUM_3D : GAIT_FEATURE_BONE_VELOCITY, hips,
        error);
}

gait_status gt_draft_features(gt_draft *draft, gait_error *error) {
    GT_TRY(choose_features(draft, error));
    gt_tables *tables = &draft->database.tables;
    gt_feature *features = GT_ARENA_NEW(&draft->database.arena, gt_feature, draft->features.count);
    double *times = GT_ARENA_NEW(&draft->database.arena, double, GT_MAX_COLUMNS / 4);
    if (!features || !times) return GT_NO_MEMORY(error);
    tables->features = features;
    tables->times = times;
    tables->feature_count = draft->features.count;
    for (int i = 0; i < tables->feature_count; i++) {
        const gait_feature *f = &draft->features.items[i];
        features[i] =
            (gt_feature){(int)f->kind,         f->joint,       (int)f->axis,       f->responds != 0,
                         tables->column_count, f->value_count, tables->time_count, 0};
        char name[FEATURE_NAME_SIZE] = "";
        if (gt_is_bone(f->kind))
            gt_append(name, sizeof name, "%s ",
                      gait_skeleton_joint_name(draft->database.skeleton, f->joint));
        gt_append(name, sizeof name, "%s", FEATURE_KIND_NAMES[f->kind]);
        GT_TRY(gt_draft_name(draft, *f->name ? f->name : name, &features[i].name, error));
        tables->column_count += f->value_count;
        for (int k = 0; k < f->time_count; k++)
            times[tables->time_count++] = f->times[k];
    }
    return GAIT_OK;
}

/* Measuring. Every feature of every row is first measured in the clips' units. */

/* The source being measured, and the current row. */
typedef struct row_sampler {
    gt_draft *draft;
    const gt_row_source *source;
    /* The sources that trajectories continue into, or NULL. */
    const gt_row_source *before, *after;
    gait_ends ends;
    int row; /* Counted from the source's first row. */
    double time;
    gt_affine from_previous,
        from_next; /* From the root space of the previous and next rows to this row's. */
    double span;   /* The seconds between those two rows. */
} row_sampler;

/* Finds the source that plays `clip` alone, preferring one that is mirrored like `source`. */
static gait_status find_continuation(const gt_draft *draft, const gt_row_source *source,
                                     const gait_clip *clip, const gt_row_source **found,
                                     gait_error *error) {
    if (!clip) return GAIT_OK;
    const gt_take *own = &draft->takes.items[source->parts[0].take];
    for (const gt_row_source *other = draft->sources.items;
         other < draft->sources.items + draft->sources.count; other++) {
        const gt_take *take = &draft->takes.items[other->parts[0].take];
        if (draft->clips.items[take->clip] != clip || other->part_count > 1) continue;
        if (!*found || take->mirrored == own->mirrored) *found = other;
        if (take->mirrored == own->mirrored) break;
    }
    if (*found) return GAIT_OK;
    return GT_BAD_ARGUMENT(error, "clip \"%s\" continues into \"%s\", which is not in the database",
                           draft->clips.items[own->clip]->names, clip->names);
}

/* Returns the root motion from the current row to `seconds` later, or earlier if negative. */
static gait_delta travel_from_row(const row_sampler *sampler, double seconds) {
    const gait_database *database = &sampler->draft->database;
    double to = sampler->time + seconds;
    double beyond = sampler->source->loops ? 0 : to - gt_source_wrap_time(sampler->source, to);
    const gt_row_source *next = beyond > 0 ? sampler->after : beyond < 0 ? sampler->before : NULL;
    if (!next && sampler->ends != GAIT_ENDS_STOP)
        return gt_source_extrapolate(database, sampler->source, NULL, sampler->time, to);
    gait_delta within = gt_source_travel(database, sampler->source, sampler->time, to);
    if (!next) return within;
    double start = beyond > 0 ? 0 : next->duration;
    return gait_delta_then(within,
                           gt_source_extrapolate(database, next, NULL, start, start + beyond));
}

/* The time of a row, which may be one before the first or after the last. */
static double sampled_row_time(const gt_row_source *source, int row) {
    double time = gt_row_time(source, source->first_row + row);
    return source->loops ? time : gt_source_wrap_time(source, time);
}

static void sample_row_pose(const row_sampler *sampler, int row) {
    gt_source_pose(&sampler->draft->database, sampler->source,
                   sampled_row_time(sampler->source, row), &sampler->draft->pose);
    gait_pose_matrices(&sampler->draft->pose, NULL, gt_draft_matrices(sampler->draft, row + 1),
                       sizeof(gait_matrix), NULL);
}

static void measure_bone_feature(const row_sampler *sampler, const gt_feature *feature,
                                 double *values) {
    gt_vec before =
        gt_draft_joint_position(gt_draft_matrices(sampler->draft, sampler->row), feature->joint);
    gt_vec after = gt_draft_joint_position(gt_draft_matrices(sampler->draft, sampler->row + 2),
                                           feature->joint);
    gt_vec moved = gt_vec_sub(gt_affine_point(&sampler->from_next, after),
                              gt_affine_point(&sampler->from_previous, before));
    gt_affine joint =
        gt_affine_from(&gt_draft_matrices(sampler->draft, sampler->row + 1)[feature->joint]);
    gt_bone_values(feature, &joint, gt_vec_scale(moved, 1 / sampler->span), values);
}

static void measure_custom_feature(const row_sampler *sampler, const gait_feature *given,
                                   float *values) {
    const gait_database *database = &sampler->draft->database;
    const gt_source_part *part = sampler->source->parts;
    gt_source_pose(database, sampler->source, sampler->time, &sampler->draft->pose);
    given->measure(given->context, &database->views[part->take],
                   gt_part_time(database, part, sampler->time), &sampler->draft->pose, values);
}

static void measure_row_features(const row_sampler *sampler, float *row) {
    const gt_tables *tables = &sampler->draft->database.tables;
    double values[GT_MAX_COLUMNS] = {0};
    for (int i = 0; i < tables->feature_count; i++) {
        const gt_feature *feature = &tables->features[i];
        ptrdiff_t width = gt_feature_width(feature->kind);
        if (gt_is_trajectory(feature->kind)) {
            for (int k = 0; k < feature->count / width; k++)
                gt_point_values(feature->kind,
                                travel_from_row(sampler, tables->times[feature->first_time + k]),
                                values + k * width);
        } else if (gt_is_momentum(feature->kind)) {
            gt_momentum_values(feature->kind, travel_from_row(sampler, GT_MOMENTUM_SECONDS),
                               values);
        } else if (gt_is_bone(feature->kind)) {
            measure_bone_feature(sampler, feature, values);
        } else {
            if (feature->kind == GAIT_FEATURE_CUSTOM)
                measure_custom_feature(sampler, &sampler->draft->features.items[i],
                                       row + feature->first);
            continue;
        }
        for (int k = 0; k < feature->count; k++)
            row[feature->first + k] = (float)values[k];
    }
}

/* Returns the distance or angle that the root covers between two nearby source times. */
static double distance_between_times(const row_sampler *sampler, const gait_feature *given,
                                     double from, double to) {
    gait_delta step = gt_source_travel(&sampler->draft->database, sampler->source, from, to);
    if (given->axis == GAIT_AXIS_YAW) return fabs(step.yaw);
    return given->axis == GAIT_AXIS_Y ? fabs(step.y) : gt_hypot(step.x, step.z);
}

/* Writes distances for the rows up to `reach` seconds from a marker, going forward (`direction` is
 * 1) or backward (-1). */
static void write_marker_distances(const row_sampler *sampler, const gait_feature *given,
                                   double marker, int direction, double reach, float *column) {
    int row = (int)floor(marker / gt_source_step(sampler->source)) + (direction > 0);
    double distance = 0;
    double last = marker;
    for (; row >= 0 && row < sampler->source->row_count; row += direction) {
        double time = sampled_row_time(sampler->source, row);
        if (fabs(time - marker) > reach) break;
        distance -= direction * distance_between_times(sampler, given, last, time);
        column[(ptrdiff_t)row * sampler->draft->database.tables.column_count] = (float)distance;
        last = time;
    }
}

/* Measures each row's distance to the marker nearest in time. If the clip has no such marker, one
 * is detected from its root path. */
static void measure_marker_distances(const row_sampler *sampler, const gait_feature *given,
                                     float *column) {
    const gt_source_part *part = sampler->source->parts;
    const gait_clip *clip = &sampler->draft->database.views[part->take];
    double last = -INFINITY;
    for (int i = 0; i < clip->marker_count && part->pace > 0; i++) {
        double marker = (clip->markers[i].time - part->start) / part->pace;
        if (strcmp(clip->names + clip->markers[i].name, given->marker) != 0) continue;
        marker = gt_source_wrap_time(sampler->source, marker);
        write_marker_distances(sampler, given, marker, -1,
                               gt_min(given->lead, fabs(marker - last) / 2), column);
        write_marker_distances(sampler, given, marker, 1, given->tail, column);
        last = marker;
    }
    if (last > -INFINITY || part->pace == 0) return;
    gait_basis basis = given->axis == GAIT_AXIS_YAW ? GAIT_BASIS_ROTATION
                       : given->axis == GAIT_AXIS_Y ? GAIT_BASIS_HEIGHT
                                                    : GAIT_BASIS_POSITION;
    const gt_tables *tables = &sampler->draft->database.tables;
    if (gait_clip_find_marker(tables->clips[tables->takes[part->take].clip], given->marker, basis,
                              &last, NULL) != GAIT_OK)
        return;
    last = gt_source_wrap_time(sampler->source, (last - part->start) / part->pace);
    write_marker_distances(sampler, given, last, -1, given->lead, column);
    write_marker_distances(sampler, given, last, 1, given->tail, column);
}

static void measure_source_features(row_sampler *sampler, float *values) {
    const gait_database *database = &sampler->draft->database;
    sample_row_pose(sampler, -1);
    sample_row_pose(sampler, 0);
    for (sampler->row = 0; sampler->row < sampler->source->row_count; sampler->row++) {
        double before = sampled_row_time(sampler->source, sampler->row - 1);
        double after = sampled_row_time(sampler->source, sampler->row + 1);
        sample_row_pose(sampler, sampler->row + 1);
        sampler->time = sampled_row_time(sampler->source, sampler->row);
        sampler->span = after - before;
        sampler->from_previous =
            gt_delta_affine(gt_source_travel(database, sampler->source, sampler->time, before));
        sampler->from_next =
            gt_delta_affine(gt_source_travel(database, sampler->source, sampler->time, after));
        measure_row_features(sampler,
                             values + (ptrdiff_t)sampler->row * database->tables.column_count);
    }
    for (int i = 0; i < database->tables.feature_count; i++)
        if (database->tables.features[i].kind == GAIT_FEATURE_DISTANCE)
            measure_marker_distances(sampler, &sampler->draft->features.items[i],
                                     values + database->tables.features[i].first);
}

gait_status gt_draft_values(gt_draft *draft, float *values, gait_error *error) {
    for (int i = 0; i < draft->sources.count; i++) {
        const gait_database_clip_options *use = &draft->uses.items[i]->options;
        row_sampler sampler = {
            .draft = draft, .source = &draft->sources.items[i], .ends = use->ends};
        GT_TRY(find_continuation(draft, sampler.source, use->before, &sampler.before, error));
        GT_TRY(find_continuation(draft, sampler.source, use->after, &sampler.after, error));
        measure_source_features(&sampler, values + (ptrdiff_t)sampler.source->first_row *
                                                       draft->database.tables.column_count);
    }
    return GAIT_OK;
}

/* Normalising. A block is one vector within a feature, such as a position or a facing. Each block
 * is divided by its standard deviation over the searchable rows, which removes its unit. The
 * weights of the response and quality groups are then scaled to match the balance. As a result, two
 * random poses differ by a cost of about 2. */

/* The smallest standard deviations, in character heights, heights per second and radians. They keep
 * noise from being magnified in values that hardly vary, such as the facing in straight walks. */
static const double MIN_LENGTH_DEVIATION = 0.05;
static const double MIN_SPEED_DEVIATION = 0.2;
static const double MIN_ANGLE_DEVIATION = 0.2;

typedef struct column_block {
    int first, count;
    double weight, min_deviation;
    bool responds;
} column_block;

static column_block *add_trajectory_blocks(const gait_feature *feature, column_block whole,
                                           double height, column_block *next) {
    int width = gt_feature_width(feature->kind);
    for (int i = 0; i < feature->time_count; i++) {
        double weight = feature->weight * (feature->times[i] < 0 ? feature->past_weight : 1) /
                        feature->time_count;
        double min_deviation =
            gt_max(MIN_LENGTH_DEVIATION, MIN_SPEED_DEVIATION * fabs(feature->times[i])) * height;
        int first = whole.first + i * width;
        *next++ = (column_block){first, width - 2, weight, min_deviation, whole.responds};
        *next++ = (column_block){first + width - 2, 2, weight * feature->second_weight,
                                 MIN_ANGLE_DEVIATION, whole.responds};
    }
    return next;
}

static column_block *add_feature_blocks(const gait_feature *feature, int first, double height,
                                        column_block *next) {
    column_block whole = {first, feature->value_count, feature->weight,
                          MIN_LENGTH_DEVIATION * height, feature->responds != 0};
    if (gt_is_trajectory(feature->kind)) return add_trajectory_blocks(feature, whole, height, next);
    if (feature->kind == GAIT_FEATURE_BONE_LOCATION_VELOCITY) {
        whole.count = 3;
        *next++ = whole;
        whole.first += 3;
        whole.weight *= feature->second_weight;
        whole.min_deviation = MIN_SPEED_DEVIATION * height;
    }
    if (gt_is_momentum(feature->kind) || feature->kind == GAIT_FEATURE_BONE_VELOCITY)
        whole.min_deviation = MIN_SPEED_DEVIATION * height;
    if (feature->kind == GAIT_FEATURE_MOMENTUM_TURN || feature->kind == GAIT_FEATURE_BONE_FACING ||
        (feature->kind == GAIT_FEATURE_DISTANCE && feature->axis == GAIT_AXIS_YAW))
        whole.min_deviation = MIN_ANGLE_DEVIATION;
    if (feature->kind == GAIT_FEATURE_CUSTOM) whole.min_deviation = 0;
    *next++ = whole;
    return next;
}

/* Sets each column's mean, and stores its variance in `scale` for now (Welford's algorithm). */
static void find_column_variances(const gt_tables *tables, const float *values,
                                  gt_column *columns) {
    double count = 0;
    for (int row = 0; row < tables->row_count; row++, values += tables->column_count) {
        if (!(tables->rows[row].flags & GT_ROW_SEARCHABLE)) continue;
        double fraction = 1 / ++count;
        for (int i = 0; i < tables->column_count; i++) {
            double offset = values[i] - columns[i].mean;
            columns[i].mean += offset * fraction;
            columns[i].scale += offset * (values[i] - columns[i].mean);
        }
    }
    for (int i = 0; i < tables->column_count && count > 0; i++)
        columns[i].scale /= count;
}

static void set_column_scales(const gt_draft *draft, gt_column *columns) {
    column_block blocks[2 * GT_MAX_FEATURES + GT_MAX_COLUMNS / 2];
    column_block *end = blocks;
    for (int i = 0; i < draft->features.count; i++)
        end =
            add_feature_blocks(&draft->features.items[i], draft->database.tables.features[i].first,
                               draft->database.skeleton->height, end);
    double totals[2] = {0, 0};
    double balance = draft->plan->options.balance;
    for (const column_block *block = blocks; block < end; block++)
        totals[block->responds] += block->weight;
    for (const column_block *block = blocks; block < end; block++) {
        double variance = 0;
        double fraction = totals[!block->responds] == 0 ? 1
                          : block->responds             ? balance
                                                        : 1 - balance;
        for (int i = 0; i < block->count; i++)
            variance += columns[block->first + i].scale;
        variance = gt_max(variance, block->min_deviation * block->min_deviation);
        double scale = variance > 0 && block->weight > 0
                           ? sqrt(fraction * block->weight / totals[block->responds] / variance)
                           : 0;
        for (int i = 0; i < block->count; i++)
            columns[block->first + i].scale = scale;
    }
}

static gait_status check_features_finite(const gt_draft *draft, const float *values,
                                         gait_error *error) {
    const gt_tables *tables = &draft->database.tables;
    for (int row = 0; row < tables->row_count; row++)
        for (int i = 0; i < tables->feature_count; i++)
            for (int k = 0; k < tables->features[i].count; k++) {
                if (isfinite(*values++)) continue;
                double time = 0;
                const gait_clip *clip = gait_database_pose(&draft->database, row, &time, NULL);
                return GT_FAIL(
                    error, GAIT_ERROR_DATA, "clip \"%s\" at %g s: feature \"%s\" is not finite",
                    gait_clip_name(clip), time, tables->names + tables->features[i].name);
            }
    return GAIT_OK;
}

gait_status gt_draft_normalise(gt_draft *draft, float *values, gait_error *error) {
    gt_tables *tables = &draft->database.tables;
    GT_TRY(check_features_finite(draft, values, error));
    gt_column *columns = GT_ARENA_NEW(&draft->database.arena, gt_column, tables->column_count);
    if (!columns) return GT_NO_MEMORY(error);
    find_column_variances(tables, values, columns);
    set_column_scales(draft, columns);
    tables->columns = columns;
    tables->values = values;
    for (int row = 0; row < tables->row_count; row++)
        for (int i = 0; i < tables->column_count; i++, values++)
            *values = (float)gt_clamp((*values - columns[i].mean) * columns[i].scale,
                                      -GT_LARGEST_VALUE, GT_LARGEST_VALUE);
    return GAIT_OK;
}

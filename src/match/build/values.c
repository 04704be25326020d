/* Measuring every feature of every row, in the clips' units. */
#include "match/build/plan.h"

#include <gait/curve.h>

/* A source that is being measured, at one of its rows. */
typedef struct sampler {
    gt_draft *draft;
    const gt_row_source *source;
    const gt_row_source *before, *after; /* that its trajectories continue into, or NULL */
    gait_ends ends;
    int row; /* counted within the source */
    double time;
    gt_affine back, on; /* from the frames of the rows around it */
    double span;        /* the seconds between those */
} sampler;

static gait_status find_neighbour(const gt_draft *draft, const gt_row_source *source,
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

static gait_delta travel(const sampler *s, double seconds) {
    const gait_database *database = &s->draft->database;
    double to = s->time + seconds,
           beyond = s->source->loops ? 0 : to - gt_source_fold(s->source, to);
    const gt_row_source *next = beyond > 0 ? s->after : beyond < 0 ? s->before : NULL;
    if (!next && s->ends != GAIT_ENDS_STOP)
        return gt_source_extrapolate(database, s->source, s->time, to);
    gait_delta within = gt_source_travel(database, s->source, s->time, to);
    if (!next) return within;
    double start = beyond > 0 ? 0 : next->duration;
    return gait_delta_then(within, gt_source_extrapolate(database, next, start, start + beyond));
}

/* The time of a row, which may be one before the first or after the last. */
static double time_of(const gt_row_source *source, int row) {
    double time = gt_row_time(source, source->first_row + row);
    return source->loops ? time : gt_source_fold(source, time);
}

static void pose_row(const sampler *s, int row) {
    gt_source_pose(&s->draft->database, s->source, time_of(s->source, row), &s->draft->pose);
    gait_pose_matrices(&s->draft->pose, NULL, gt_draft_matrices(s->draft, row + 1),
                       sizeof(gait_matrix), NULL);
}

static void measure_bone(const sampler *s, const gt_feature *feature, double *values) {
    gt_vec before = gt_draft_origin(gt_draft_matrices(s->draft, s->row), feature->joint);
    gt_vec after = gt_draft_origin(gt_draft_matrices(s->draft, s->row + 2), feature->joint);
    gt_vec way = gt_vec_sub(gt_affine_point(&s->on, after), gt_affine_point(&s->back, before));
    gt_affine joint = gt_affine_from(&gt_draft_matrices(s->draft, s->row + 1)[feature->joint]);
    gt_bone_values(feature, &joint, gt_vec_scale(way, 1 / s->span), values);
}

static void measure_custom(const sampler *s, const gait_feature *asked, float *values) {
    const gait_database *database = &s->draft->database;
    const gt_part *part = s->source->parts;
    gt_source_pose(database, s->source, s->time, &s->draft->pose);
    asked->measure(asked->context, &database->views[part->take],
                   gt_part_time(database, part, s->time), &s->draft->pose, values);
}

static void measure_row(const sampler *s, float *row) {
    const gt_tables *t = &s->draft->database.tables;
    double values[GT_MAX_COLUMNS] = {0};
    for (int i = 0; i < t->feature_count; i++) {
        const gt_feature *feature = &t->features[i];
        ptrdiff_t width = gt_feature_width(feature->kind);
        if (gt_is_trajectory(feature->kind)) {
            for (int k = 0; k < feature->count / width; k++)
                gt_point_values(feature->kind, travel(s, t->times[feature->first_time + k]),
                                values + k * width);
        } else if (gt_is_momentum(feature->kind)) {
            gt_momentum_values(feature->kind, travel(s, GT_MOMENTUM_SECONDS), values);
        } else if (gt_is_bone(feature->kind)) {
            measure_bone(s, feature, values);
        } else {
            if (feature->kind == GAIT_FEATURE_CUSTOM)
                measure_custom(s, &s->draft->features.items[i], row + feature->first);
            continue;
        }
        for (int k = 0; k < feature->count; k++)
            row[feature->first + k] = (float)values[k];
    }
}

/* The way between two times of a source that are near each other. */
static double way_between(const sampler *s, const gait_feature *asked, double from, double to) {
    gait_delta step = gt_source_travel(&s->draft->database, s->source, from, to);
    if (asked->axis == GAIT_AXIS_YAW) return fabs(step.yaw);
    return asked->axis == GAIT_AXIS_Y ? fabs(step.y) : gt_hypot(step.x, step.z);
}

/* Walks away from a marker at a time of the source, by `way` rows at a time, as far as `reach`. */
static void spread_distance(const sampler *s, const gait_feature *asked, double marker, int way,
                            double reach, float *column) {
    int row = (int)floor(marker / gt_source_step(s->source)) + (way > 0);
    double distance = 0, last = marker;
    for (; row >= 0 && row < s->source->row_count; row += way) {
        double time = time_of(s->source, row);
        if (fabs(time - marker) > reach) break;
        distance -= way * way_between(s, asked, last, time);
        column[(ptrdiff_t)row * s->draft->database.tables.column_count] = (float)distance;
        last = time;
    }
}

/* Each row goes by the marker that is nearest in time. Lacking any, one is looked for in the path.
 */
static void measure_distances(const sampler *s, const gait_feature *asked, float *column) {
    const gt_part *part = s->source->parts;
    const gait_clip *clip = &s->draft->database.views[part->take];
    double last = -INFINITY;
    for (int i = 0; i < clip->marker_count && part->pace > 0; i++) {
        double marker = (clip->markers[i].time - part->start) / part->pace;
        if (strcmp(clip->names + clip->markers[i].name, asked->marker) != 0) continue;
        marker = gt_source_fold(s->source, marker);
        spread_distance(s, asked, marker, -1, gt_min(asked->lead, fabs(marker - last) / 2), column);
        spread_distance(s, asked, marker, 1, asked->tail, column);
        last = marker;
    }
    if (last > -INFINITY || part->pace == 0) return;
    gait_basis basis = asked->axis == GAIT_AXIS_YAW ? GAIT_BASIS_ROTATION
                       : asked->axis == GAIT_AXIS_Y ? GAIT_BASIS_HEIGHT
                                                    : GAIT_BASIS_POSITION;
    const gt_tables *t = &s->draft->database.tables;
    if (gait_clip_find_marker(t->clips[t->takes[part->take].clip], asked->marker, basis, &last,
                              NULL) != GAIT_OK)
        return;
    last = gt_source_fold(s->source, (last - part->start) / part->pace);
    spread_distance(s, asked, last, -1, asked->lead, column);
    spread_distance(s, asked, last, 1, asked->tail, column);
}

static void measure_source(sampler *s, float *values) {
    const gait_database *database = &s->draft->database;
    pose_row(s, -1), pose_row(s, 0);
    for (s->row = 0; s->row < s->source->row_count; s->row++) {
        double before = time_of(s->source, s->row - 1), after = time_of(s->source, s->row + 1);
        pose_row(s, s->row + 1);
        s->time = time_of(s->source, s->row), s->span = after - before;
        s->back = gt_delta_affine(gt_source_travel(database, s->source, s->time, before));
        s->on = gt_delta_affine(gt_source_travel(database, s->source, s->time, after));
        measure_row(s, values + (ptrdiff_t)s->row * database->tables.column_count);
    }
    for (int i = 0; i < database->tables.feature_count; i++)
        if (database->tables.features[i].kind == GAIT_FEATURE_DISTANCE)
            measure_distances(s, &s->draft->features.items[i],
                              values + database->tables.features[i].first);
}

gait_status gt_draft_values(gt_draft *draft, float *values, gait_error *error) {
    for (int i = 0; i < draft->sources.count; i++) {
        const gait_database_clip_options *use = &draft->uses.items[i]->options;
        sampler s = {.draft = draft, .source = &draft->sources.items[i], .ends = use->ends};
        GT_TRY(find_neighbour(draft, s.source, use->before, &s.before, error));
        GT_TRY(find_neighbour(draft, s.source, use->after, &s.after, error));
        measure_source(&s, values + (ptrdiff_t)s.source->first_row *
                                        draft->database.tables.column_count);
    }
    return GAIT_OK;
}

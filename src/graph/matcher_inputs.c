/* What gameplay tells a matcher, and asks it. */
#include "core/sized.h"
#include "graph/matcher.h"

#include <string.h>

GT_NO_TAIL_PADDING(gait_match, jumps);

/* A snapshot older than this many seconds says nothing of the present velocity. */
static const double STALE = 0.25;

static const gait_match NO_MATCH = {
    .size = sizeof NO_MATCH, .rate = 1, .pose = GAIT_NONE, .winner = GAIT_NONE};

void gait_match_init(gait_match *match, size_t size) {
    gt_sized_init(match, size, &NO_MATCH, sizeof NO_MATCH);
}

gait_status gait_character_force_search(gait_character *character, int node, gait_error *error) {
    const gt_matcher *matcher;
    gt_matcher_state *state;
    GT_TRY(gt_matcher_find(character, node, &matcher, &state, error));
    state->forced = true;
    return GAIT_OK;
}

static int find_trait(const gt_tables *t, const char *name) {
    for (int i = 0; name && i < t->tag_count; i++)
        if (t->tags[i].trait != GAIT_NONE && strcmp(t->names + t->tags[i].name, name) == 0)
            return t->tags[i].trait;
    return GAIT_NONE;
}

gait_status gait_character_set_traits(gait_character *character, int node,
                                      const char *const *traits, int count, gait_error *error) {
    const gt_matcher *matcher;
    gt_matcher_state *state;
    GT_TRY(gt_matcher_find(character, node, &matcher, &state, error));
    GT_TRY(gt_check_within(count, 0, traits ? GT_MAX_TRAITS : 0, "the number of traits", error));
    uint32_t bits = 0;
    char list[256] = "";
    for (int i = 0; i < count; i++) {
        int trait = find_trait(&matcher->database->tables, traits[i]);
        if (trait == GAIT_NONE)
            return GT_FAIL(error, GAIT_ERROR_NOT_FOUND, "no pose has the trait \"%s\"",
                           traits[i] ? traits[i] : "");
        bits |= 1U << trait;
        gt_append(list, sizeof list, "%s\"%s\"", i > 0 ? " and " : "just ", traits[i]);
    }
    if (!gt_database_partition(matcher->database, bits))
        return GT_FAIL(error, GAIT_ERROR_NOT_FOUND, "no searchable pose has %s",
                       count > 0 ? list : "no traits");
    state->traits = bits;
    return GAIT_OK;
}

gait_status gait_character_set_feature(gait_character *character, int node, int feature,
                                       const double *values, int count, gait_error *error) {
    const gt_matcher *matcher;
    gt_matcher_state *state;
    GT_TRY(gt_matcher_find(character, node, &matcher, &state, error));
    const gt_tables *t = &matcher->database->tables;
    GT_TRY(gt_check_within(feature, 0, t->feature_count - 1, "the feature", error));
    const gt_feature *found = &t->features[feature];
    if (!values) {
        state->given &= ~((uint64_t)1 << feature);
        return GAIT_OK;
    }
    bool sound = count == found->count;
    for (int i = 0; sound && i < count; i++)
        sound = isfinite(values[i]);
    if (!sound)
        return GT_BAD_ARGUMENT(error, "feature \"%s\" takes %d finite values",
                               t->names + found->name, found->count);
    gt_weigh_values(t, found->first, count, values, gt_matcher_memory_of(matcher, state).given);
    state->given |= (uint64_t)1 << feature;
    return GAIT_OK;
}

gait_status gait_character_set_pose_snapshot(gait_character *character, int node,
                                             const gait_pose *pose, gait_error *error) {
    const gt_matcher *matcher;
    gt_matcher_state *state;
    GT_TRY(gt_matcher_find(character, node, &matcher, &state, error));
    if (!pose || !gt_skeleton_same(pose->skeleton, matcher->database->skeleton))
        return GT_BAD_ARGUMENT(error, "a snapshot needs a pose of the database's skeleton");
    const gt_tables *t = &matcher->database->tables;
    const gait_mover *mover = &character->state->mover;
    gt_matcher_memory memory = gt_matcher_memory_of(matcher, state);
    double since = state->has_snapshot ? character->state->clock - state->snapshot_clock : INFINITY;
    if (since == 0) return GAIT_OK;
    for (int i = 0; i < t->feature_count; i++) {
        const gt_feature *feature = &t->features[i];
        if (!gt_is_bone(feature->kind)) continue;
        gt_affine joint = gt_pose_model(pose, feature->joint);
        gt_vec place = gt_vec_add(mover->position, gt_mover_to_world(mover, joint.origin));
        /* With nothing to compare, a joint goes as the actor does. */
        gt_vec velocity = since > STALE
                              ? mover->real_velocity
                              : gt_vec_scale(gt_vec_sub(place, memory.places[i]), 1 / since);
        double values[6];
        gt_bone_values(feature, &joint, gt_mover_from_world(mover, velocity), values);
        if (!(state->given >> i & 1))
            gt_weigh_values(t, feature->first, feature->count, values, memory.given);
        memory.places[i] = place;
    }
    state->has_snapshot = true, state->snapshot_clock = character->state->clock;
    return GAIT_OK;
}

gait_status gait_character_match(const gait_character *character, int node, gait_match *match,
                                 gait_error *error) {
    const gt_matcher *matcher;
    gt_matcher_state *state;
    GT_TRY(gt_matcher_find(character, node, &matcher, &state, error));
    gait_match ours = {sizeof ours,   state->rate,     state->cost, GAIT_NONE,
                       state->winner, state->searches, state->jumps};
    if (state->source != GAIT_NONE)
        ours.pose = gt_row_at(gt_matcher_source(matcher, state), state->time);
    gt_sized_write(match, &ours, sizeof ours);
    return GAIT_OK;
}

double gait_character_match_cost(const gait_character *character, int node, int pose, int feature) {
    const gt_matcher *matcher;
    gt_matcher_state *state;
    if (gt_matcher_find(character, node, &matcher, &state, NULL) != GAIT_OK ||
        state->searches == 0 || gait_database_values(matcher->database, pose, feature, NULL) == 0)
        return 0;
    const gt_tables *t = &matcher->database->tables;
    const float *query = gt_matcher_memory_of(matcher, state).query;
    const float *row = t->values + (ptrdiff_t)pose * t->column_count;
    double sum = 0;
    for (int i = t->features[feature].first, left = t->features[feature].count; left > 0;
         i++, left--)
        sum += ((double)query[i] - row[i]) * ((double)query[i] - row[i]);
    return sum * t->multipliers[pose];
}

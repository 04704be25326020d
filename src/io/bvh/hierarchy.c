/* The HIERARCHY section: joints, their offsets, and the channels that each frame has for them. */
#include "io/bvh/take.h"

#include "core/limits.h"
#include "io/files.h"

#include <string.h>

static const char *const channel_names[GT_PROPERTIES][3] = {
    [GAIT_PROPERTY_TRANSLATION] = {"Xposition", "Yposition", "Zposition"},
    [GAIT_PROPERTY_ROTATION] = {"Xrotation", "Yrotation", "Zrotation"},
    [GAIT_PROPERTY_SCALE] = {"Xscale", "Yscale", "Zscale"}};

/* The rest of the line up to a brace, since names may hold spaces. NULL without memory. */
static const char *parse_name(gt_text *text, gt_arena *arena) {
    while (gt_text_is_blank(*text->at))
        text->at++;
    const char *start = text->at;
    size_t length = strcspn(start, "{\r\n");
    text->at += length;
    while (length > 0 && gt_text_is_blank(start[length - 1]))
        length--;
    return gt_format(arena, "%.*s", (int)length, start);
}

static bool accept_channel(gt_text *text, gt_bvh_channel *channel) {
    for (channel->property = 0; channel->property < GT_PROPERTIES; channel->property++)
        for (channel->axis = 0; channel->axis < 3; channel->axis++)
            if (gt_text_accept(text, channel_names[channel->property][channel->axis])) return true;
    return false;
}

static gait_status parse_channels(gt_text *text, gt_bvh_joint *joint, gait_error *error) {
    double count;
    GT_TRY(gt_text_number(text, "the number of channels", &count, error));
    if (count < 0 || count > GT_BVH_CHANNELS || count != floor(count))
        return GT_FAIL(error, GAIT_ERROR_DATA, "line %d: a joint has from 0 to %d channels",
                       text->line, GT_BVH_CHANNELS);
    for (; joint->channel_count < count; joint->channel_count++)
        if (!accept_channel(text, &joint->channels[joint->channel_count]))
            return gt_text_fail(text, "a channel, such as Xposition or Zrotation", error);
    return GAIT_OK;
}

/* From a joint's opening brace to its first child. */
static gait_status parse_fields(gt_text *text, gt_bvh_joint *joint, gait_error *error) {
    GT_TRY(gt_text_expect(text, "{", error));
    bool channels_first = gt_text_accept(text, "CHANNELS");
    if (channels_first) GT_TRY(parse_channels(text, joint, error));
    GT_TRY(gt_text_expect(text, "OFFSET", error));
    for (int axis = 0; axis < 3; axis++)
        GT_TRY(gt_text_number(text, "three numbers after OFFSET", &joint->offset[axis], error));
    if (channels_first || !gt_text_accept(text, "CHANNELS")) return GAIT_OK;
    return parse_channels(text, joint, error);
}

/* Reads the start of a joint inside `*open`, and makes it the open one. */
static gait_status open_joint(gt_text *text, gt_bvh_take *take, int *open, gait_error *error) {
    bool top = *open == GAIT_NONE;
    bool is_end = !top && (gt_text_accept(text, "End") || gt_text_accept(text, "EndSite"));
    if (!is_end && !gt_text_accept(text, top ? "ROOT" : "JOINT")) {
        const char *wanted = take->joint_count ? "MOTION" : "ROOT";
        return gt_text_fail(text, top ? wanted : "JOINT, End Site or }", error);
    }
    if (take->joint_count == GT_MAX_NODES)
        return GT_FAIL(error, GAIT_ERROR_LIMIT, "line %d: more joints than the limit of %d",
                       text->line, GT_MAX_NODES);
    gt_bvh_joint joint = {.name = parse_name(text, &take->arena), .parent = *open};
    if (joint.name && is_end)
        joint.name = gt_format(&take->arena, "%.255s" GT_BVH_END, take->joints[*open].name);
    if (!joint.name) return GT_NO_MEMORY(error);
    GT_TRY(parse_fields(text, &joint, error));
    take->channel_count += joint.channel_count;
    *open = take->joint_count++;
    take->joints[*open] = joint;
    return GAIT_OK;
}

/* Each joint opens with a brace. */
static int most_joints(const char *text) {
    int count = 0;
    for (; count < GT_MAX_NODES && (text = strchr(text, '{')) != NULL; text++)
        count++;
    return count;
}

gait_status gt_bvh_parse_hierarchy(gt_text *text, gt_bvh_take *take, gait_error *error) {
    GT_TRY(gt_text_expect(text, "HIERARCHY", error));
    take->joints = GT_ARENA_NEW(&take->arena, gt_bvh_joint, most_joints(text->at));
    if (!take->joints) return GT_NO_MEMORY(error);
    int open = GAIT_NONE;
    do {
        GT_TRY(open_joint(text, take, &open, error));
        while (open != GAIT_NONE && gt_text_accept(text, "}"))
            open = take->joints[open].parent;
    } while (open != GAIT_NONE || !gt_text_accept(text, "MOTION"));
    return GAIT_OK;
}

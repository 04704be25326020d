/* Writes settings back as the keys of a config, for hosts that edit one. */
#include "convert/config.h"
#include "convert/options.h"
#include "convert/text.h"
#include "core/text.h"

#include <string.h>

/* A switch such as noCenter is written as its opposite, so that each choice has one key. */
static void put_switch(gait_job *job, gt_tree *tree, gt_tree_node *entry,
                       const gt_setting *setting) {
    const char *name = setting->option->name;
    bool on = setting->numbers[0] != 0;
    if (strncmp(name, "no", 2) != 0 || gt_ascii_lower(name[2]) == name[2])
        gt_tree_set(tree, entry, name, gt_tree_boolean(tree, on));
    else if (on)
        gt_tree_set(tree, entry, gt_job_format(job, "%c%s", gt_ascii_lower(name[2]), name + 3),
                    gt_tree_boolean(tree, false));
}

static gt_tree_node *setting_value_json(gt_tree *tree, const gt_setting *setting) {
    gait_option_kind kind = setting->option->kind;
    if (kind == GAIT_OPTION_NUMBER || kind == GAIT_OPTION_INTEGER)
        return gt_tree_double(tree, setting->numbers[0]);
    return gt_json_of_text(tree, setting->text);
}

static gt_tree_node *repeated_values_json(gt_tree *tree, const gt_settings *settings,
                                          const gait_option *option) {
    gt_tree_node *list = gt_tree_array(tree);
    for (int i = 0; i < settings->count; i++)
        if (settings->items[i].option == option)
            gt_tree_push(tree, list, setting_value_json(tree, &settings->items[i]));
    return list;
}

gt_tree_node *gt_config_json(gait_job *job, gt_tree *tree, const gt_settings *settings) {
    gt_tree_node *entry = gt_tree_object(tree);
    for (int i = 0; i < settings->count; i++) {
        const gt_setting *each = &settings->items[i];
        const gait_option *option = each->option;
        bool in_degrees;
        if (!gt_option_find(gt_config_tables, option->name, &in_degrees) ||
            option->kind == GAIT_OPTION_TIMES || option->kind == GAIT_OPTION_RECORD)
            continue;
        if (option->kind == GAIT_OPTION_SWITCH)
            put_switch(job, tree, entry, each);
        else if (option->kind == GAIT_OPTION_ANGLE)
            gt_tree_set(tree, entry, gt_job_format(job, "%sDegrees", option->name),
                        gt_json_of_number(tree, each->numbers[0] / GT_DEGREE));
        else
            gt_tree_set(tree, entry, option->name,
                        option->repeats ? repeated_values_json(tree, settings, option)
                                        : setting_value_json(tree, each));
    }
    return entry;
}

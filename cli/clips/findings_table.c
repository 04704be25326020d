/* inspect, for people: a table of figures, then each clip's reason and footfalls. */
#include "clips/findings.h"

#include "base/memory.h"
#include "text/escape.h"
#include "text/layout.h"
#include "text/numbers.h"

#include <math.h>

enum {
    WIDEST_NAME = 28, /* columns; a longer name gets a line to itself */
    MOST_STAYS = 4    /* of one foot: what fits a line. JSON has all. */
};

static const table_column columns[] = {{"clip", false},    {"source", false}, {"seconds", true},
                                       {"distance", true}, {"path", true},    {"speed", true},
                                       {"turn", true},     {"rise", true},    {"loops", false},
                                       {"seam", true},     {"slide", true},   {"confidence", true}};

static const char *figure(bool applies, double value, int decimals, const char *unit) {
    return applies && isfinite(value) ? format("%s%s", rounded(value, decimals), unit) : "-";
}

static const char *label_of(const finding *of) {
    return *of->name ? of->name : format("#%d", of->summary.animation);
}

static void add_row(table *rows, const finding *of, int decimals) {
    const gait_summary *summary = &of->summary;
    bool moves = summary->source != GAIT_SOURCE_NONE;
    const char *cells[COUNT_OF(columns)] = {
        label_of(of),
        source_name(summary->source),
        rounded(summary->duration, 2),
        figure(moves, summary->cycle_distance, decimals, ""),
        figure(moves, summary->path_length, decimals, ""),
        figure(moves, summary->average_speed, decimals, ""),
        figure(summary->extracts_rotation, summary->cycle_rotation / DEGREE, 0, "\xC2\xB0"),
        figure(rise_of(summary) != 0, rise_of(summary), decimals, ""),
        summary->loops ? "yes" : "no",
        figure(true, summary->seam, 3, ""),
        figure(summary->contact_count > 0, summary->slide, 3, ""),
        figure(true, 100 * summary->confidence, 0, "%")};
    table_add(rows, cells);
}

static const char *stays_of(const foot_finding *foot) {
    const char *text = format("%s is down", foot->name);
    for (int i = 0; i < foot->count && i < MOST_STAYS; i++)
        text = format("%s%s %s-%s", text, i ? "," : "", rounded(foot->stays[i].plant, 2),
                      rounded(foot->stays[i].lift, 2));
    if (foot->count <= MOST_STAYS) return format("%s s", text);
    return format("%s s and %d more", text, foot->count - MOST_STAYS);
}

static void print_reasons(const findings *found) {
    int widest = 0;
    for (int i = 0; i < found->count; i++) {
        int width = text_width(for_terminal(label_of(&found->clips[i])));
        if (width > widest && width <= WIDEST_NAME) widest = width;
    }
    for (int i = 0; i < found->count; i++) {
        const finding *each = &found->clips[i];
        print_labelled(stdout, label_of(each), widest + 2, each->summary.reason);
        for (int foot = 0; foot < each->foot_count; foot++)
            print_labelled(stdout, "", widest + 4, stays_of(&each->feet[foot]));
    }
}

void print_findings_table(const findings *found) {
    if (found->count == 0) {
        printf("%s: no clips\n", for_terminal(found->path));
        return;
    }
    double height = found->clips[0].summary.character_height;
    int decimals = decimals_for(height);
    printf("%s: %s of a character %s high\n\n", for_terminal(found->path),
           counted(found->count, "clip"), rounded(height, decimals));
    table rows = {.columns = columns, .column_count = COUNT_OF(columns)};
    for (int i = 0; i < found->count; i++)
        add_row(&rows, &found->clips[i], decimals);
    table_print(&rows, stdout);
    putchar('\n');
    print_reasons(found);
}

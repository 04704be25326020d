/* A matching node's balance and feature weights, changed while it runs. */
#include "support/matching.h"

#include "match/database.h"

static double total_cost(int pose, int features) {
    double cost = 0;
    for (int feature = 0; feature < features; feature++)
        cost += gait_character_match_cost(rig, 0, pose, feature);
    return cost;
}

static void search_anew(double x, double z) {
    rig_stick(0, x, z);
    assert_ok(gait_character_force_search(rig, 0, &failure));
    rig_tick(1.0 / 60);
}

/* Each winner is compared with every pose. A stick that never rests keeps the idles' own index out
 * of it. */
TEST(the_search_stays_exact) {
    base_of_hero(HERO_IDLE, HERO_PLANT);
    base_finish();
    rig_matching();
    const gt_tables *tables = &base->tables;
    uint64_t seed = 5;
    for (int round = 0; round < 120; round++) {
        assert_ok(gait_character_set_balance(rig, 0, random_between(&seed, 0, 1), &failure));
        for (int feature = 0; feature < tables->feature_count; feature++) {
            double factor = round % 7 == feature ? 0 : exp(random_between(&seed, -3, 3));
            assert_ok(gait_character_set_feature_weight(rig, 0, feature, factor, &failure));
        }
        search_anew(random_between(&seed, -1, 1), random_between(&seed, 0.3, 1));
        double least = INFINITY;
        for (int pose = 0; pose < tables->row_count; pose++)
            if (tables->rows[pose].flags & GT_ROW_SEARCHABLE)
                least = fmin(least, total_cost(pose, tables->feature_count));
        gait_match match = rig_match(0);
        assert_near(total_cost(match.winner, tables->feature_count), least, 1e-5 * least);
        assert_near(match.cost, least, 1e-5 * least);
    }
    char text[1024];
    gait_character_explain(rig, text, sizeof text);
    assert_contains(text, "Last search of #0:\n  winner \"");
    assert_contains(text, "\n  runner-up \"");
}

/* The first search has no playing pose, so both nodes ask the same. */
TEST(a_balance_costs_what_a_database_built_with_it_does) {
    double costs[2];
    for (int live = 0; live < 2; live++) {
        base_reset();
        next_base.balance = live ? 0.5 : 0.8;
        base_of_hero(HERO_IDLE, HERO_ARC_RIGHT);
        base_finish();
        rig_matching();
        if (live) assert_ok(gait_character_set_balance(rig, 0, 0.8, &failure));
        search_anew(0.2, 0.4);
        costs[live] = total_cost(7, base->tables.feature_count);
    }
    assert_true(costs[0] > 0);
    assert_near(costs[1], costs[0], 1e-4 * costs[0]);
    assert_fails(gait_character_set_balance(rig, 0, 2, &failure), GAIT_ERROR_ARGUMENT, "balance");
}

RUN(CASE(the_search_stays_exact), CASE(a_balance_costs_what_a_database_built_with_it_does))

/* The kernels that copy and compare groups. A group has ten rows: four of rotations, and then six
 * of translations and scales, its "vectors". */

/* Compilers turn a memcpy into narrower stores, which would stall the wide loads that follow. */
GT_SIMD void lanes_copy_two_rows(gt_group *to, const gt_group *from, ptrdiff_t first_row) {
    ptrdiff_t offset = first_row * GT_LANES;
    gt_f16_store((float *)to + offset, gt_f16_load((const float *)from + offset));
}

GT_SIMD void lanes_copy_rotations(gt_group *to, const gt_group *from) {
    lanes_copy_two_rows(to, from, 0);
    lanes_copy_two_rows(to, from, 2);
}

GT_SIMD void lanes_copy_vectors(gt_group *to, const gt_group *from) {
    lanes_copy_two_rows(to, from, 4);
    lanes_copy_two_rows(to, from, 6);
    lanes_copy_two_rows(to, from, 8);
}

GT_SIMD_ENTRY void kernel_copy(gt_group *to, const gt_group *from, gt_extent beyond,
                               gt_extent within) {
    for (int i = beyond.groups; i < within.groups; i++)
        lanes_copy_rotations(&to[i], &from[i]);
    for (int i = beyond.vector_groups; i < within.vector_groups; i++)
        lanes_copy_vectors(&to[i], &from[i]);
}

GT_SIMD bool lanes_two_rows_are_same(const gt_group *a, const gt_group *b, ptrdiff_t first_row) {
    ptrdiff_t offset = first_row * GT_LANES;
    return gt_f16_same((const float *)a + offset, (const float *)b + offset);
}

GT_SIMD bool lanes_rotations_are_same(const gt_group *a, const gt_group *b) {
    return lanes_two_rows_are_same(a, b, 0) && lanes_two_rows_are_same(a, b, 2);
}

GT_SIMD bool lanes_vectors_are_same(const gt_group *a, const gt_group *b) {
    return lanes_two_rows_are_same(a, b, 4) && lanes_two_rows_are_same(a, b, 6) &&
           lanes_two_rows_are_same(a, b, 8);
}

GT_SIMD_ENTRY gt_extent kernel_extent(const gt_group *groups, const gt_group *others, int count) {
    ptrdiff_t vectors = count;
    while (vectors > 0 && lanes_vectors_are_same(&groups[vectors - 1], &others[vectors - 1]))
        vectors--;
    ptrdiff_t all = count;
    while (all > vectors && lanes_rotations_are_same(&groups[all - 1], &others[all - 1]))
        all--;
    return (gt_extent){(int)all, (int)vectors};
}

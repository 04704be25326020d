/** The C functions that the wrapper calls. The build exports these, and drops all others. */
// prettier-ignore
export const FUNCTIONS = [
  'malloc', 'free', 'web_physics', 'web_ground', 'web_pose_read', 'web_pose_write',
  'gait_version', 'gait_delta_then', 'gait_delta_between',

  'gait_scene_create', 'gait_scene_destroy', 'gait_scene_add_nodes', 'gait_scene_add_skin',
  'gait_mesh_init', 'gait_scene_add_mesh', 'gait_scene_add_animation', 'gait_track_init',
  'gait_scene_set_track', 'gait_scene_track', 'gait_scene_set_looping', 'gait_scene_add_marker',

  'gait_extract_options_init', 'gait_analyze', 'gait_analysis_destroy', 'gait_summary_init',
  'gait_analysis_summary', 'gait_extract',

  'gait_build_options_init', 'gait_pack_create', 'gait_pack_add_clip', 'gait_pack_load',
  'gait_pack_destroy', 'gait_pack_skeleton', 'gait_pack_clip_count', 'gait_pack_clip',
  'gait_pack_find_clip', 'gait_skeleton_joint_count', 'gait_skeleton_joint_name',
  'gait_skeleton_joint_parent', 'gait_skeleton_height',
  'gait_skeleton_skin_joints',

  'gait_clip_name', 'gait_clip_from', 'gait_clip_to', 'gait_clip_loops', 'gait_clip_additive',
  'gait_clip_root', 'gait_clip_motion', 'gait_motion_delta', 'gait_clip_marker_count',
  'gait_clip_marker', 'gait_clip_footfall_count', 'gait_clip_footfall',

  'gait_pose_create', 'gait_pose_destroy', 'gait_pose_sample', 'gait_pose_matrices',
  'gait_step_init', 'gait_mix_create', 'gait_mix_destroy', 'gait_mix_clear', 'gait_mix_add',
  'gait_mix_root', 'gait_mix_pose',

  'gait_legs_options_init', 'gait_legs_create', 'gait_legs_destroy', 'gait_legs_count',
  'gait_legs_find', 'gait_legs_planted', 'gait_locks_size', 'gait_footing_init', 'gait_lock_feet',

  'gait_graph_options_init', 'gait_graph_create', 'gait_graph_destroy', 'gait_play_options_init',
  'gait_graph_add_player', 'gait_graph_add_sync', 'gait_graph_add_blend', 'gait_graph_add_blend_space',
  'gait_graph_add_switch', 'gait_graph_add_one_shot', 'gait_graph_add_foot_lock',
  'gait_attach_options_init', 'gait_graph_attach', 'gait_graph_finish',

  'gait_character_create', 'gait_character_destroy', 'gait_character_mover', 'gait_character_tick',
  'gait_character_delta', 'gait_event_init', 'gait_character_poll', 'gait_character_pose_on',
  'gait_character_set_weight', 'gait_character_weight', 'gait_character_set_point',
  'gait_character_play', 'gait_character_set_speed', 'gait_character_seek', 'gait_character_time',
  'gait_mover_set_mode', 'gait_mover_mode', 'gait_mover_set_place', 'gait_mover_place',
  'gait_mover_set_velocity', 'gait_mover_real_velocity',

  'gait_crowd_init', 'gait_worker_create', 'gait_worker_destroy', 'gait_crowd_update',

  'gait_pack_database', 'gait_database_report_init', 'gait_database_describe',
  'gait_database_feature_name', 'gait_database_values', 'gait_database_pose',
  'gait_database_feature_kind', 'gait_database_tag',
  'gait_matching_options_init', 'gait_graph_add_matching', 'gait_character_trajectory',
  'gait_trajectory_set_stick', 'gait_trajectory_set_facing', 'gait_trajectory_at',
  'gait_trajectory_options_init', 'gait_trajectory_configure',
  'gait_match_init', 'gait_character_match', 'gait_character_match_cost',

  'gait_curve_of_clip', 'gait_curve_destroy', 'gait_curve_marker', 'gait_curve_distance',
  'gait_curve_time', 'gait_distance_options_init', 'gait_graph_add_distance',
  'gait_character_set_distance', 'gait_movement_init', 'gait_body_init', 'gait_movement_step',
  'gait_tracker_create', 'gait_tracker_destroy', 'gait_situation_init', 'gait_tracker_update',
] as const;

export type FunctionName = (typeof FUNCTIONS)[number];

/** Structs go in by pointer, and come out through a pointer that is the first argument. */
export type Functions = Record<FunctionName, (...numbers: number[]) => number>;

/**
 * What the generator cannot learn from C's types. Everything else about the API comes from the
 * headers. An annotation of a field that no longer exists fails the type check.
 */

export interface Annotation {
  /** `int` fields that are booleans. */
  flags?: string[];
  /** `int` fields that are booleans or GAIT_AUTO. */
  autoFlags?: string[];
  /** `int` fields that hold a value of an enum, or GAIT_AUTO by default: the enum of each. */
  enums?: Record<string, string>;
  /** For each field that is the length of an array, the field that points to that array. */
  lengths?: Record<string, string>;
  /** Arrays that are indexed by an enum: the enums of the index and of the elements. */
  keyed?: Record<string, { index: string; element: string }>;
}

const axes = { axes: { index: 'gait_axis', element: 'gait_axis_mode' } };

export const STRUCTS: Record<string, Annotation | undefined> = {
  gait_attach_options: { flags: ['placed', 'restart'], enums: { mode: 'gait_mode' } },
  gait_body: { flags: ['grounded'] },
  gait_build_options: { flags: ['center', 'additive'] },
  gait_controller_options: { flags: ['lock_feet'] },
  gait_crowd: { flags: ['in_world'] },
  gait_database_clip_options: { autoFlags: ['loops', 'mirror'] },
  gait_database_options: { flags: ['keep_glitches', 'hold_standing'] },
  gait_distance_options: { flags: ['root_motion'], keyed: axes },
  gait_extract_options: {
    autoFlags: ['lateral', 'vertical', 'center'],
    lengths: { contact_count: 'contact_nodes' },
  },
  gait_feature: { autoFlags: ['responds'], lengths: { time_count: 'times' } },
  gait_graph_options: { flags: ['keep_speed', 'inertialize'] },
  gait_legs_options: { lengths: { foot_count: 'feet' } },
  gait_locomotion: { flags: ['airborne', 'blocked'] },
  gait_part: { flags: ['overruled'] },
  gait_mover_options: { flags: ['physics_first'] },
  gait_picker_options: { flags: ['sum_costs'] },
  gait_player: { flags: ['ended'] },
  gait_play_options: { flags: ['zero_root_rotation'], keyed: axes },
  gait_retarget_report: { flags: ['copied'] },
  gait_reach_options: { flags: ['keep_rotation'] },
  gait_situation: { flags: ['began', 'arrived', 'cancelled'] },
  gait_step: { flags: ['zero_root_rotation'], keyed: axes },
  gait_summary: { flags: ['extracts_rotation', 'loops', 'stored'] },
  gait_trajectory_options: { flags: ['keep_facing'] },
  gait_transition_options: { flags: ['at_end'], enums: { transition: 'gait_transition' } },
  gait_warp_options: { flags: ['ground', 'height', 'facing'] },
};

/** An enum value's name is its C name without the enum's prefix, in lower case, except for these. */
export const SPELLINGS: Record<string, string | undefined> = {
  GAIT_OK: 'ok',
  GAIT_WRAP_PING_PONG: 'ping-pong',
};

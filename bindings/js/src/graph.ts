/** The animation graph: what a character can play, and how that blends. See gait/graph.h. */
import type { Controller } from './controller.ts';
import type { Curve, DistanceOptions } from './distance.ts';
import type { Legs } from './legs.ts';
import type { Mask } from './mask.ts';
import { refuseOthers } from './math.ts';
import type { Database } from './database.ts';
import type { MatchingOptions, PickerOptions } from './matching.ts';
import type { MotionWarpOptions } from './motion.ts';
import { call, callFor, times } from './native/call.ts';
import { GAIT_NONE, type Enums, type Outputs } from './native/generated.ts';
import { GaitError } from './native/memory.ts';
import { Owned } from './native/owned.ts';
import type { Options } from './native/values.ts';
import type { LookOptions, ReachOptions } from './pose.ts';
import type { Clip, Pack, Skeleton } from './pack.ts';

export type GraphOptions = Options<'gait_graph_options'>;
export type PlayOptions = Omit<Options<'gait_play_options'>, 'markerCount'>;
export type AttachOptions = Options<'gait_attach_options'> & {
  /** Confines a layer or a shot to some joints. */
  mask?: Mask;
};
export type ParameterOptions = Omit<Options<'gait_parameter'>, 'name'>;
export type TransitionOptions = Options<'gait_transition_options'>;
export type LegWarpOptions = Options<'gait_leg_warp_options'>;

/** A node, or a node with the options that attach it to its parent. */
export type Child = number | ({ node: number } & AttachOptions);

/** A tree of nodes, which are numbers. Build it from the leaves up, finish it, and then share it. */
export class Graph extends Owned<'gait_graph'> {
  /** Makes an empty graph; or, of a pack, the finished one that `gait pack --graph` put in it. */
  constructor(source?: GraphOptions | Pack) {
    const isPack = source instanceof Owned;
    const graph = isPack
      ? callFor('gait_graph_of_pack', source)
      : callFor('gait_graph_create', source);
    super(graph, 'gait_graph_destroy');
    if (isPack) this.retain(source);
  }

  /** The finished graph that `gait pack --graph` put in a pack, if it has one. */
  static in(pack: Pack): Graph | undefined {
    try {
      return new Graph(pack);
    } catch (error) {
      if (error instanceof GaitError && error.code === 'not found') return undefined;
      throw error;
    }
  }

  /** Gives a node a name, and returns the node. */
  name(node: number, name: string): number {
    call('gait_graph_name_node', this, node, name);
    return node;
  }

  /** Finds a node by its name. The error lists similar names. */
  node(name: string): number {
    return callFor('gait_graph_find_node', this, name);
  }

  /** A node's name, or "". */
  nodeName(node: number): string {
    return call('gait_graph_node_name', this, node);
  }

  /** Adds a parameter, which conditions and inputs can then name. See `Character.set`. */
  parameter(name: string, options?: ParameterOptions): void {
    call('gait_graph_add_parameter', this, { ...options, name });
  }

  /** Its parameters, in the order in which they were added. */
  parameters(): Outputs['gait_parameter'][] {
    return times(call('gait_graph_parameter_count', this), (index) =>
      callFor('gait_graph_parameter', this, index),
    );
  }

  /** Drives an attached node's input from parameters or numbers: `bind(node, 'velocity', 'x, 0, z')`. */
  bind(node: number, input: string, sources: string): void {
    call('gait_graph_bind', this, node, input, sources);
  }

  /** Adds a state machine, which starts in the first of its states. */
  machine(states: readonly Child[]): number {
    return this.#attach(callFor('gait_graph_add_machine', this), states);
  }

  /** Adds a transition between two states of a machine. */
  transition(from: number | 'any', to: number, options?: TransitionOptions): void {
    call('gait_graph_add_transition', this, from === 'any' ? GAIT_NONE : from, to, options);
  }

  /** Adds a node that plays a clip. */
  player(clip: Clip, options?: PlayOptions): number {
    this.retain(clip);
    return callFor('gait_graph_add_player', this, clip, options);
  }

  /** Adds a sync group. Players that name it in their options stay in step. */
  sync(by: Exclude<Enums['gait_sync'], 'none'> = 'footfalls'): number {
    return callFor('gait_graph_add_sync', this, by);
  }

  /** Adds a weighted blend. See `Character.setWeight`. */
  blend(children: readonly Child[], { normalise = true, ...others } = {}): number {
    refuseOthers(others);
    return this.#attach(callFor('gait_graph_add_blend', this, normalise), children);
  }

  /** Adds a blend space over speed (1D) or velocity (2D). See `Character.setPoint`. */
  blendSpace(
    dimensions: 1 | 2,
    children: readonly Child[],
    { maxRate = 1, ...others } = {},
  ): number {
    refuseOthers(others);
    return this.#attach(callFor('gait_graph_add_blend_space', this, dimensions, maxRate), children);
  }

  /** Adds a node that plays one child at a time, starting with the first. See `Character.play`. */
  switch(children: readonly Child[]): number {
    return this.#attach(callFor('gait_graph_add_switch', this), children);
  }

  /** Adds a node that plays `base`, with one-shots that `Character.play` fires over it. */
  oneShot(base: Child, shots: readonly Child[]): number {
    return this.#attach(callFor('gait_graph_add_one_shot', this), [base, ...shots]);
  }

  /** Adds a distance matching node. See `Character.setDistance`. */
  distance(clip: Clip, curve: Curve, options?: DistanceOptions): number {
    this.retain(clip);
    this.retain(curve);
    return callFor('gait_graph_add_distance', this, clip, curve, options);
  }

  /** Adds a motion matching node. See `Matcher`. */
  matching(database: Database, options?: MatchingOptions): number {
    this.retain(database);
    return callFor('gait_graph_add_matching', this, database, options);
  }

  /** Adds a node that starts each time in the clip and at the pose that fit best. See `Search.pick`. */
  picker(database: Database, options?: PickerOptions): number {
    this.retain(database);
    return callFor('gait_graph_add_picker', this, database, options);
  }

  /** Adds a locomotion controller, with its foot locking. See `Character.steer`. */
  controller(controller: Controller): number {
    this.retain(controller);
    return callFor('gait_graph_add_controller', this, controller);
  }

  /** Adds a warp that makes a player's root motion arrive at `Character.setTarget`. It has no parent. */
  motionWarp(player: number, options?: MotionWarpOptions): number {
    return callFor('gait_graph_add_motion_warp', this, player, options);
  }

  /** Adds a leash that keeps the actor near the capsule of `Character.setTarget`. It has no parent. */
  leash(distance: number, angle: number): number {
    return callFor('gait_graph_add_leash', this, distance, angle);
  }

  /** Adds stride and orientation warping, to the actor's real velocity. Add it before `footLock`. */
  legWarp(legs: Legs, options?: LegWarpOptions): number {
    this.retain(legs);
    return callFor('gait_graph_add_leg_warp', this, legs, options);
  }

  /** Adds arm IK. It has no parent. See `Character.aim`. */
  reach(skeleton: Skeleton, options: ReachOptions): number {
    this.retain(skeleton);
    return callFor('gait_graph_add_reach', this, skeleton, options);
  }

  /** Adds a node that turns the head. It has no parent. See `Character.aim`. */
  lookAt(skeleton: Skeleton, options: LookOptions): number {
    this.retain(skeleton);
    return callFor('gait_graph_add_look_at', this, skeleton, options);
  }

  /** Adds foot locking. It applies to the final pose, so it is attached to no parent. */
  footLock(legs: Legs): number {
    this.retain(legs);
    return callFor('gait_graph_add_foot_lock', this, legs);
  }

  /** Validates the tree under `root`, and makes the graph ready for characters. */
  finish(root: number): this {
    call('gait_graph_finish', this, root);
    return this;
  }

  #attach(parent: number, children: readonly Child[]): number {
    for (const child of children) {
      const { node, ...options }: Exclude<Child, number> =
        typeof child === 'number' ? { node: child } : child;
      if (options.mask) this.retain(options.mask);
      call('gait_graph_attach', this, parent, node, options);
    }
    return parent;
  }
}

/** Steering motion matching: trajectories and searches. See gait/match.h and gait/trajectory.h. */
import type { Character } from './character.ts';
import { packedPoints, type Delta, type Vector } from './math.ts';
import type { Actor } from './mover.ts';
import { call, callFor } from './native/call.ts';
import type { Outputs } from './native/generated.ts';
import { Owned, Part } from './native/owned.ts';
import type { Options } from './native/values.ts';
import type { Pose } from './pose.ts';

export type MatchingOptions = Options<'gait_matching_options'>;
export type PickerOptions = Options<'gait_picker_options'>;
export type PickRequest = Options<'gait_pick'>;
export type TrajectoryOptions = Omit<Options<'gait_trajectory_options'>, 'profileCount'>;
export type Match = Outputs['gait_match'];

/** Where the actor is to be at a time. */
export interface Waypoint {
  /** Seconds from now. */
  time: number;
  /** The position in the world. */
  position: Vector;
  /** The direction to face. Default: along the path. */
  facing?: Vector;
}

const ZERO: Vector = { x: 0, y: 0, z: 0 };

/** What a `Trajectory` and a `Matcher` share: where gameplay wants an actor to go. */
export abstract class Steering extends Part<'gait_trajectory'> {
  /** Sets how the trajectory is predicted from the stick. Omitted options return to their defaults. */
  configure(options: TrajectoryOptions): void {
    call('gait_trajectory_configure', this, options);
  }

  /** Sets the direction to move in, in world space. Its length is the fraction of full speed. */
  setStick(stick: Vector): void {
    call('gait_trajectory_set_stick', this, stick);
  }

  /** Sets the direction to face while strafing. Call it without one to stop strafing. */
  setFacing(facing: Vector = ZERO): void {
    call('gait_trajectory_set_facing', this, facing);
  }

  /** Sets a path of straight lines, which the actor follows to its last point. */
  setPath(points: readonly Vector[]): void {
    call('gait_trajectory_set_path', this, packedPoints(points), points.length);
  }

  /** Sets a future of your own, at increasing times. The last waypoint is held. */
  setWaypoints(waypoints: readonly Waypoint[]): void {
    const numbers = waypoints.flatMap(({ time, position, facing = ZERO }) => [
      time,
      ...packedPoints([position, facing]),
    ]);
    call('gait_trajectory_set_waypoints', this, new Float64Array(numbers), waypoints.length);
  }
}

class TrajectoryMemory extends Owned<'gait_trajectory'> {}

/** An actor's past and predicted future, apart from any matching node. */
export class Trajectory extends Steering {
  constructor(options?: TrajectoryOptions) {
    const pointer = callFor('gait_trajectory_create', options);
    super(pointer, new TrajectoryMemory(pointer, 'gait_trajectory_destroy'));
  }

  /** Records where the actor is, and advances by `dt`. Call it before the actor moves. */
  advance(actor: Actor, dt: number): void {
    call('gait_trajectory_advance', this, actor.mover, dt);
  }

  /** The delta from the actor to its predicted transform, or to a past one if `seconds` < 0. */
  at(actor: Actor, seconds: number): Delta {
    return call('gait_trajectory_at', this, actor.mover, seconds);
  }

  /** Gives its memory back. Any later use of it throws. */
  free(): void {
    this.owner.free();
  }
}

/** Directs the search of one character's matching node or picker, and reports its result. */
export class Search {
  constructor(
    /** The character whose search it directs. */
    readonly character: Character,
    /** The matching node or picker. */
    readonly node: number,
  ) {}

  /** Sets what a picker looks for. Without a request, it asks for nothing. */
  pick(request?: PickRequest): void {
    call('gait_character_set_pick', this.character, this.node, request);
  }

  /** Makes the next tick search, and lets it jump even within the playing clip. */
  force(): void {
    call('gait_character_force_search', this.character, this.node);
  }

  /** Restricts the search to poses with exactly these traits. */
  setTraits(traits: readonly string[]): void {
    call('gait_character_set_traits', this.character, this.node, traits, traits.length);
  }

  /** Sets the wanted values of a feature, in the clips' units. Without values, clears them. */
  setFeature(feature: number, values?: readonly number[]): void {
    const count = values?.length ?? 0;
    call('gait_character_set_feature', this.character, this.node, feature, values, count);
  }

  /** Shifts the balance between pose quality (0) and response (1). 0.5 is the database's own. */
  setBalance(balance: number): void {
    call('gait_character_set_balance', this.character, this.node, balance);
  }

  /** Multiplies a feature's cost by a factor from 0 to 1000. */
  setFeatureWeight(feature: number, factor: number): void {
    call('gait_character_set_feature_weight', this.character, this.node, feature, factor);
  }

  /** Gives the pose that the last tick ended in, for the next to match. Velocities need two. */
  setPoseSnapshot(pose: Pose): void {
    call('gait_character_set_pose_snapshot', this.character, this.node, pose);
  }

  /** What is playing, and the result of the last search. */
  match(): Match {
    return callFor('gait_character_match', this.character, this.node);
  }

  /** The cost of one feature of a pose, against the query of the last search. */
  cost(pose: number, feature: number): number {
    return call('gait_character_match_cost', this.character, this.node, pose, feature);
  }
}

/** Steers one character's motion matching node. */
export class Matcher extends Steering {
  /** Directs the node's search. */
  readonly search: Search;

  constructor(
    /** The character that it steers. */
    readonly character: Character,
    /** The matching node. */
    readonly node: number,
  ) {
    const trajectory = call('gait_character_trajectory', character, node);
    if (!trajectory) throw new RangeError(`node ${node} does no motion matching`);
    super(trajectory, character);
    this.search = new Search(character, node);
  }

  /** The delta from the actor to its predicted transform, or to a past one if `seconds` < 0. */
  wanted(seconds: number): Delta {
    return call('gait_trajectory_at', this, this.character.mover, seconds);
  }

  /** What is playing, and the result of the last search. */
  match(): Match {
    return this.search.match();
  }
}

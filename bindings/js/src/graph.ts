/** What a character can play, and how it blends. gait/graph.h describes each node. */
import type { Clip } from './clip.ts';
import { DISTANCE_OPTIONS, type Curve, type DistanceOptions } from './distance.ts';
import type { Legs } from './legs.ts';
import { MATCHING_OPTIONS, type Database, type MatchingOptions } from './matching.ts';
import { AXES, JOIN, WRAP } from './mix.ts';
import { call, make, MALLOC } from './native/call.ts';
import { choice, f64, flag, hidden, int, Struct, type Options } from './native/fields.ts';
import { Owned } from './native/owned.ts';

export const GRAPH_OPTIONS = new Struct('gait_graph_options', {
  size: hidden(int),
  /** A blend of different directions keeps their speed. */
  keepSpeed: flag,
  inertialize: hidden(int),
});

export const PLAY_OPTIONS = new Struct('gait_play_options', {
  size: hidden(int),
  motion: hidden(int),
  markers: hidden(int),
  /** The start of the range that plays. */
  from: f64,
  to: f64,
  /** Seconds into the range. */
  start: f64,
  speed: f64,
  axes: AXES,
  wrap: WRAP,
  zeroRootRotation: flag,
  /** A group from `Graph.sync`. */
  sync: int,
  markerCount: hidden(int),
});

export const ATTACH_OPTIONS = new Struct('gait_attach_options', {
  size: hidden(int),
  mask: hidden(int),
  /** At first, in a blend. */
  weight: f64,
  /** Multiplies the weight for root motion alone. */
  rootWeight: f64,
  /** Its point in a blend space, if `placed`. */
  x: f64,
  y: f64,
  /** The seconds that its transition takes. */
  fadeIn: f64,
  fadeOut: f64,
  join: JOIN,
  transition: choice('crossfade', 'inertialize'),
  /** Otherwise its point in a blend space is its measured velocity. */
  placed: flag,
  /** A switch starts it anew, as by default. */
  restart: flag,
});

export type GraphOptions = Options<typeof GRAPH_OPTIONS>;
export type PlayOptions = Options<typeof PLAY_OPTIONS>;
export type AttachOptions = Options<typeof ATTACH_OPTIONS>;

/** A node, or a node and how it hangs from its parent. */
export type Child = number | ({ node: number } & AttachOptions);

const SYNC = choice('none', 'footfalls', 'markers', 'time');

/** A tree that is built from the leaves up, finished, and then shared. Nodes are numbers. */
export class Graph extends Owned {
  constructor(options?: GraphOptions) {
    super(
      make('gait_graph_create', () => GRAPH_OPTIONS.put(options), MALLOC),
      'gait_graph_destroy',
    );
  }

  /** Plays a clip. */
  player(clip: Clip, options?: PlayOptions): number {
    this.need(clip);
    return make('gait_graph_add_player', this, clip, () => PLAY_OPTIONS.put(options));
  }

  /** A group that players name in their options, to keep in step. */
  sync(by: 'footfalls' | 'markers' | 'time' = 'footfalls'): number {
    return make('gait_graph_add_sync', this, SYNC.encode(by));
  }

  /** A weighted blend. See `Character.setWeight`. */
  blend(children: readonly Child[], { normalise = true } = {}): number {
    return this.#parent(make('gait_graph_add_blend', this, normalise), children);
  }

  /** Blends for the speed, or the velocity x and z, that `Character.setPoint` asks for. */
  blendSpace(dimensions: 1 | 2, children: readonly Child[], { maxRate = 1 } = {}): number {
    return this.#parent(make('gait_graph_add_blend_space', this, dimensions, maxRate), children);
  }

  /** Plays one child, at first its first. See `Character.play`. */
  switch(children: readonly Child[]): number {
    return this.#parent(make('gait_graph_add_switch', this), children);
  }

  /** Plays a base, over which `Character.play` fires a shot. */
  oneShot(base: Child, shots: readonly Child[]): number {
    return this.#parent(make('gait_graph_add_one_shot', this), [base, ...shots]);
  }

  /** Plays a clip by the distance to a marker. See `Character.setDistance`. */
  distance(clip: Clip, curve: Curve, options?: DistanceOptions): number {
    this.need(clip);
    this.need(curve);
    return make('gait_graph_add_distance', this, clip, curve, () => DISTANCE_OPTIONS.put(options));
  }

  /** Keeps jumping to the pose that best follows a trajectory. See `Matcher`. */
  matching(database: Database, options?: MatchingOptions): number {
    this.need(database);
    return make('gait_graph_add_matching', this, database, () => MATCHING_OPTIONS.put(options));
  }

  /** Locks planted feet. It hangs from no node. */
  footLock(legs: Legs): number {
    this.need(legs);
    return make('gait_graph_add_foot_lock', this, legs);
  }

  /** Checks the tree under `root`, and makes the graph ready for characters. */
  finish(root: number): this {
    call('gait_graph_finish', this, root);
    return this;
  }

  #parent(parent: number, children: readonly Child[]): number {
    for (const child of children) {
      const { node, ...options } = typeof child === 'number' ? { node: child } : child;
      call('gait_graph_attach', this, parent, node, () => ATTACH_OPTIONS.put(options));
    }
    return parent;
  }
}

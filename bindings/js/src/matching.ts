/** Motion matching. See gait/database.h, gait/match.h and gait/trajectory.h. */
import type { Character } from './character.ts';
import type { Clip } from './clip.ts';
import { DELTA, VECTOR, type Delta, type Vector } from './math.ts';
import { ask, askFor, call, times } from './native/call.ts';
import { choice, f64, flag, hidden, int, Struct } from './native/fields.ts';
import type { Options, Result } from './native/fields.ts';
import { heap, scoped, scratch, textAt } from './native/memory.ts';
import { Part } from './native/owned.ts';
import type { Pack } from './pack.ts';

export const MATCHING_OPTIONS = new Struct('gait_matching_options', {
  size: hidden(int),
  /** Seconds between searches. */
  interval: f64,
  /** Seconds over which a jump is smoothed. */
  blend: f64,
  /** Multiplies the cost of playing on. */
  favour: f64,
  positionTolerance: f64,
  facingTolerance: f64,
  inputBlend: f64,
  /** How fast error warping may turn the actor towards its trajectory. */
  warpRate: f64,
  warpAngle: f64,
  warpPace: f64,
});

export const TRAJECTORY_OPTIONS = new Struct('gait_trajectory_options', {
  size: hidden(int),
  profiles: hidden(int),
  /** At full stick; by default, the fastest that the clips keep up. */
  speed: f64,
  /** The rates of the springs, a second. */
  moveResponse: f64,
  turnResponse: f64,
  /** Of the movement model. */
  acceleration: f64,
  braking: f64,
  friction: f64,
  turnRate: f64,
  /** Multiplies the speed as the stick points behind the actor. */
  speedBehind: f64,
  prediction: choice('springs', 'movement'),
  /** A released stick keeps its last direction, and not the actor's. */
  keepFacing: flag,
  profileCount: hidden(int),
  unused: hidden(int),
});

export const DATABASE_REPORT = new Struct('gait_database_report', {
  size: hidden(int),
  featureBytes: int,
  indexBytes: int,
  bytes: int,
  /** That can be jumped to. */
  seconds: f64,
  /** The speeds of those poses. */
  slowest: f64,
  fastest: f64,
  mostRight: f64,
  mostLeft: f64,
  poses: int,
  searchable: int,
  values: int,
  features: int,
  glitches: int,
  holds: int,
});

export const MATCH = new Struct('gait_match', {
  size: hidden(int),
  /** Of play, from error warping. */
  rate: f64,
  /** Of the last search's winner. */
  cost: f64,
  /** The nearest to what is playing, or -1. */
  pose: int,
  winner: int,
  searches: int,
  jumps: int,
});

// prettier-ignore
const KINDS = [
  'trajectory 2d', 'trajectory 3d', 'distance', 'momentum 2d', 'momentum 3d', 'momentum turn',
  'bone location', 'bone velocity', 'bone location velocity', 'bone facing', 'bone height',
  'bone axis', 'custom',
] as const;

export type FeatureKind = (typeof KINDS)[number];
export type MatchingOptions = Options<typeof MATCHING_OPTIONS>;
export type TrajectoryOptions = Options<typeof TRAJECTORY_OPTIONS>;
export type DatabaseReport = Result<typeof DATABASE_REPORT>;
export type Match = Result<typeof MATCH>;

/** Every pose of some clips as a row of features. Poses are numbered from 0, clip after clip. */
export class Database extends Part {
  readonly #clips: Map<number, Clip>;

  private constructor(pointer: number, pack: Pack) {
    super(pointer, pack);
    this.#clips = new Map(pack.clips.map((clip) => [clip.pointer, clip]));
  }

  /** One that a pack holds, if it does. `gait pack --match` makes them. */
  static in(pack: Pack, index = 0): Database | undefined {
    const pointer = ask('gait_pack_database', pack, index);
    return pointer ? new Database(pointer, pack) : undefined;
  }

  report(): DatabaseReport {
    return scoped(() => {
      const report = DATABASE_REPORT.put();
      ask('gait_database_describe', this, report);
      return DATABASE_REPORT.read(report);
    });
  }

  features(): { name: string; kind: FeatureKind }[] {
    return times(this.report().features, (feature) => ({
      name: textAt(ask('gait_database_feature_name', this, feature)),
      kind: KINDS[ask('gait_database_feature_kind', this, feature)] ?? 'custom',
    }));
  }

  /** The names of the tags and traits that a pose lies in. */
  tags(pose: number): string[] {
    const names = [];
    for (let name; (name = ask('gait_database_tag', this, pose, names.length));)
      names.push(textAt(name));
    return names;
  }

  /** A feature of a pose, in the clips' units. */
  values(pose: number, feature: number): number[] {
    return scoped(() => {
      const count = ask('gait_database_values', this, pose, feature, undefined);
      const values = scratch(count * f64.size);
      ask('gait_database_values', this, pose, feature, values);
      return times(count, (i) => f64.read(values + i * f64.size));
    });
  }

  /** Where a pose is from. */
  source(pose: number): { clip: Clip; time: number; mirrored: boolean } | undefined {
    return scoped(() => {
      const [time, mirrored] = [scratch(f64.size), scratch(1)];
      const clip = this.#clips.get(ask('gait_database_pose', this, pose, time, mirrored));
      return clip && { clip, time: f64.read(time), mirrored: heap()[mirrored] !== 0 };
    });
  }
}

/** A matching node of one character: steer it, and ask what it plays. */
export class Matcher extends Part {
  constructor(
    readonly character: Character,
    readonly node: number,
  ) {
    const trajectory = ask('gait_character_trajectory', character, node);
    if (!trajectory) throw new RangeError(`node ${node} does no motion matching`);
    super(trajectory, character);
  }

  /** Sets how a stick becomes a future. What is left out returns to its default. */
  configure(options: TrajectoryOptions): void {
    call('gait_trajectory_configure', this, () => TRAJECTORY_OPTIONS.put(options));
  }

  /** The direction to go in, in the world. Its length is the share of the full speed. */
  setStick(stick: Vector): void {
    call('gait_trajectory_set_stick', this, () => VECTOR.put(stick));
  }

  /** Strafing: the direction to face wherever the stick leads. Nothing ends it. */
  setFacing(facing?: Vector): void {
    call('gait_trajectory_set_facing', this, () => VECTOR.put(facing));
  }

  /** The step from the actor to where it should be in so many seconds, or was. */
  wanted(seconds: number): Delta {
    return askFor(DELTA, 'gait_trajectory_at', this, this.character.mover, seconds);
  }

  match(): Match {
    return scoped(() => {
      const match = MATCH.put();
      call('gait_character_match', this.character, this.node, match);
      return MATCH.read(match);
    });
  }

  /** What one feature of a pose cost in the last search. */
  cost(pose: number, feature: number): number {
    return ask('gait_character_match_cost', this.character, this.node, pose, feature);
  }
}

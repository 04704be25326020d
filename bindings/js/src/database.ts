/** The pose database that motion matching searches. See gait/database.h. */
import { mirrorStruct, type MirrorOptions } from './mirror.ts';
import { call, callFor, times } from './native/call.ts';
import type { Enums, Outputs } from './native/generated.ts';
import { doublesAt, scoped, scratch } from './native/memory.ts';
import { Part } from './native/owned.ts';
import type { Pointer } from './native/types.ts';
import { boolVariable, doubleVariable, type Options } from './native/values.ts';
import type { Clip, Pack } from './pack.ts';

export type FeatureKind = Enums['gait_feature_kind'];
export type DatabaseReport = Outputs['gait_database_report'];

/** One thing that the search compares between poses. */
export type Feature = Omit<Options<'gait_feature'>, 'valueCount'>;

/** A range of a clip that is labelled or treated specially. */
export type Tag = Options<'gait_tag'>;

/** How a clip is used. */
export type ClipUse = Options<'gait_database_clip_options'> & {
  /** The clip that its past trajectory continues into. */
  before?: Clip;
  /** The clip that its future trajectory continues into. */
  after?: Clip;
};

/** Clips at points of a plane, whose blends are sampled on a grid of `steps` by `steps` cells. */
export type BlendSpaceUse = ClipUse & {
  /** Each clip, and its point in the plane. */
  points: readonly { clip: Clip; x: number; y: number }[];
  /** The number of cells along each side of the grid. */
  steps: number;
};

export type DatabaseOptions = Omit<Options<'gait_database_options'>, 'mirror'> & {
  /** Default: all the pack's clips that are not additive. */
  clips?: readonly (Clip | (ClipUse & { clip: Clip; tags?: readonly Tag[] }))[];
  /** Default: a trajectory, the position and velocity of each foot, and the velocity of the hips. */
  features?: readonly Feature[];
  /** Blend spaces whose blends are searched too. Default: none. */
  spaces?: readonly BlendSpaceUse[];
  /** How joints are paired for clips that are mirrored. */
  mirror?: MirrorOptions;
};

type Range = readonly [least: number, most: number];

function addClips(database: Pointer<'gait_database'>, clips: Required<DatabaseOptions>['clips']) {
  for (const each of clips) {
    const { clip, tags = [], ...use } = 'clip' in each ? each : { clip: each };
    call('gait_database_add_clip', database, clip, use);
    for (const tag of tags) call('gait_database_add_tag', database, clip, tag);
  }
}

function addSpace(database: Pointer<'gait_database'>, { points, steps, ...use }: BlendSpaceUse) {
  const clips = points.map(({ clip }) => clip);
  const numbers = points.flatMap(({ x, y }) => [x, y]);
  call('gait_database_add_blend_space', database, clips, numbers, points.length, steps, use);
}

/** A feature vector for every pose of some clips. Poses are numbered from 0, clip after clip. */
export class Database extends Part<'gait_database'> {
  /** The yaw from +Z that its clips face. A matching node turns that side towards the stick. */
  readonly facing: number = call('gait_database_facing', this);
  readonly #clips: Map<number, Clip>;

  private constructor(pointer: Pointer<'gait_database'>, pack: Pack) {
    super(pointer, pack);
    this.#clips = new Map(pack.clips.map((clip) => [clip.pointer, clip]));
  }

  /** A database of a pack, if it has one. `gait pack --match` builds them. */
  static in(pack: Pack, index = 0): Database | undefined {
    const pointer = call('gait_pack_database', pack, index);
    return pointer ? new Database(pointer, pack) : undefined;
  }

  /** Builds a database of a pack's clips, and adds it to the pack. */
  static build(pack: Pack, options: DatabaseOptions = {}): Database {
    const { clips, features = [], spaces = [], mirror, ...rest } = options;
    const struct = { ...rest, mirror: mirror && mirrorStruct(mirror) };
    const built = callFor('gait_database_create', pack.skeleton, struct);
    try {
      for (const feature of features) call('gait_database_add_feature', built, feature);
      addClips(built, clips ?? pack.clips.filter(({ additive }) => !additive));
      for (const space of spaces) addSpace(built, space);
      call('gait_database_finish', built);
      call('gait_pack_add_database', pack, built);
    } finally {
      call('gait_database_destroy', built);
    }
    let last = 0;
    while (call('gait_pack_database', pack, last + 1)) last++;
    return new Database(call('gait_pack_database', pack, last), pack);
  }

  /** Its counts of poses, features and values, and its size. */
  report(): DatabaseReport {
    return callFor('gait_database_describe', this);
  }

  /** Its features, in the order of their indices. */
  features(): { name: string; kind: FeatureKind }[] {
    return times(this.report().features, (feature) => ({
      name: call('gait_database_feature_name', this, feature),
      kind: call('gait_database_feature_kind', this, feature),
    }));
  }

  /** The seconds of searchable poses whose speed and yaw rate are in these ranges. */
  coverage(speeds: Range, yawRates: Range = [-Infinity, Infinity]): number {
    return call('gait_database_coverage', this, ...speeds, ...yawRates);
  }

  /** The names of the tags and traits that cover a pose. */
  tags(pose: number): string[] {
    const names: string[] = [];
    for (;;) {
      const name = call('gait_database_tag', this, pose, names.length);
      if (!name) return names;
      names.push(name);
    }
  }

  /** The values of one feature of a pose, in the clips' units. */
  values(pose: number, feature: number): number[] {
    return scoped(() => {
      const count = call('gait_database_values', this, pose, feature, undefined);
      const values = scratch(count * Float64Array.BYTES_PER_ELEMENT);
      call('gait_database_values', this, pose, feature, values);
      return doublesAt(values, count);
    });
  }

  /** The clip and the time that a pose was sampled from. */
  source(pose: number): { clip: Clip; time: number; mirrored: boolean } | undefined {
    return scoped(() => {
      const time = doubleVariable();
      const mirrored = boolVariable();
      const clip = this.#clips.get(call('gait_database_pose', this, pose, time, mirrored));
      return clip && { clip, time: time.read(), mirrored: mirrored.read() };
    });
  }
}

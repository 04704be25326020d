export { Character, type CharacterEvent, type Mode } from './character.ts';
export { Clip, Skeleton, type Footfall, type Marker } from './clip.ts';
export { Crowd, type CrowdOptions } from './crowd.ts';
export { Curve, stepBody, Tracker } from './distance.ts';
export type { Body, DistanceOptions, Movement, Situation } from './distance.ts';
export type { ExtractOptions, Summary } from './extract.ts';
export { Graph } from './graph.ts';
export type { AttachOptions, Child, GraphOptions, PlayOptions } from './graph.ts';
export { init, version, type Ground, type MoveRequest, type Physics } from './host.ts';
export { FootLocks, Legs, type Footing, type LegsOptions } from './legs.ts';
export { Database, Matcher } from './matching.ts';
export type {
  DatabaseReport,
  FeatureKind,
  Match,
  MatchingOptions,
  TrajectoryOptions,
} from './matching.ts';
export { between, compose, MATRIX_FLOATS, TRANSFORM_FLOATS } from './math.ts';
export type { Delta, Place, Quaternion, Vector } from './math.ts';
export { Mix, type Axes, type AxisMode, type Step } from './mix.ts';
export { GaitError, memorySize, type ErrorCode } from './native/memory.ts';
export { Pack, type BuildOptions } from './pack.ts';
export { Pose } from './pose.ts';
export { Scene, type Mesh, type Property, type SceneNode, type Track } from './scene.ts';

/** The entry point of the package: the runtime. three/, babylon/ and convert/ have their own. */
export { Character, Crowd } from './character.ts';
export type {
  Block,
  CharacterEvent,
  CrowdOptions,
  Mode,
  MoverOptions,
  Space,
} from './character.ts';
export { Controller } from './controller.ts';
export type { CastPart, ControllerOptions, Locomotion, Role, Style } from './controller.ts';
export { Curve, stepBody, Tracker } from './distance.ts';
export type { Body, DistanceOptions, Movement, Situation } from './distance.ts';
export { Graph } from './graph.ts';
export type { AttachOptions, Child, GraphOptions, PlayOptions } from './graph.ts';
export type {
  LegWarpOptions,
  MotionWarpOptions,
  ParameterOptions,
  TransitionOptions,
} from './graph.ts';
export { init, version, type Ground, type MoveRequest, type Physics } from './host.ts';
export { FootLocks, Legs, Rig, SlideMeter, type Footing, type LegsOptions } from './legs.ts';
export { Mask } from './mask.ts';
export { Database, Matcher } from './matching.ts';
export type { BlendSpaceUse, ClipUse, DatabaseOptions, Feature, Tag } from './matching.ts';
export type { DatabaseReport, FeatureKind, Match } from './matching.ts';
export type { MatchingOptions, TrajectoryOptions } from './matching.ts';
export { between, compose, MATRIX_FLOATS, TRANSFORM_FLOATS } from './math.ts';
export type { Delta, Place, Quaternion, Vector } from './math.ts';
export { Mirror, type MirrorOptions } from './mirror.ts';
export { ModelController, type ModelControllerOptions, type Puppet } from './model-controller.ts';
export { GaitError, memorySize, type ErrorCode } from './native/memory.ts';
export { Clip, Pack, Skeleton, type BuildOptions, type Footfall, type Marker } from './pack.ts';
export { Mix, Pose, type Axes, type AxisMode, type Step } from './pose.ts';
export { Retargeter, type JointPair, type RetargetReport } from './retarget.ts';
export type { LookOptions, ReachOptions } from './pose.ts';
export { Scene } from './scene.ts';
export type { ExtractOptions, Mesh, Property, SceneNode, Summary, Track } from './scene.ts';

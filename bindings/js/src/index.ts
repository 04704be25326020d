/** The entry point of the package: the runtime. three/, babylon/ and convert/ have their own. */
export { Character, type Block, type CharacterEvent } from './character.ts';
export { Controller } from './controller.ts';
export type { CastPart, ControllerOptions, Locomotion, Role, Style } from './controller.ts';
export { Crowd, type CrowdFrame, type CrowdOptions } from './crowd.ts';
export { Database, type DatabaseOptions, type DatabaseReport } from './database.ts';
export type { BlendSpaceUse, ClipUse, Feature, FeatureKind, Tag } from './database.ts';
export { Curve, predict, stepBody, Tracker } from './distance.ts';
export type {
  Body,
  CurveKeys,
  DistanceOptions,
  Forecast,
  Movement,
  Situation,
} from './distance.ts';
export { Graph } from './graph.ts';
export type { AttachOptions, Child, GraphOptions, PlayOptions } from './graph.ts';
export type { LegWarpOptions, ParameterOptions, TransitionOptions } from './graph.ts';
export { init, version, type Ground, type MoveRequest, type Physics } from './host.ts';
export { FootLocks, Legs, Rig, SlideMeter, type Footing, type LegsOptions } from './legs.ts';
export { Mask } from './mask.ts';
export { Matcher, Search, Steering, Trajectory } from './matching.ts';
export type { Match, MatchingOptions, PickerOptions, PickRequest } from './matching.ts';
export type { TrajectoryOptions, Waypoint } from './matching.ts';
export { between, compose, deltaMatrix, MATRIX_FLOATS, TRANSFORM_FLOATS } from './math.ts';
export type { Delta, Place, Quaternion, Transform, Vector } from './math.ts';
export { Mirror, type MirrorOptions } from './mirror.ts';
export { ModelController, type ModelControllerOptions, type Puppet } from './model-controller.ts';
export { leash, Motion, Player, Warp } from './motion.ts';
export type { Basis, MotionKey, MotionWarpOptions, PlayerOptions } from './motion.ts';
export { Actor, Mover, type Mode, type MoverOptions } from './mover.ts';
export { GaitError, memorySize, type ErrorCode } from './native/memory.ts';
export { Clip, Pack, Skeleton, type BuildOptions, type Footfall, type Marker } from './pack.ts';
export type { SkeletonCurve } from './pack.ts';
export { Mix, Pose, type Axes, type AxisMode, type Step } from './pose.ts';
export { Retargeter, type JointPair, type RetargetReport } from './retarget.ts';
export type { LookOptions, ReachOptions } from './pose.ts';
export { Scene } from './scene.ts';
export type { ExtractOptions, Mesh, Property, SceneNode, Summary, Track } from './scene.ts';
export { SpaceConverter, type Space } from './space.ts';

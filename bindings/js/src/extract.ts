/** The options and findings of extraction. gait/extract.h has their defaults and details. */
import { VECTOR } from './math.ts';
import { choice, countOf, f64, flag, flagOrAuto, hidden, int, ints } from './native/fields.ts';
import { Struct, text } from './native/fields.ts';
import type { Options, Result } from './native/fields.ts';

const SOURCE = choice('none', 'root', 'contacts', 'auto');

export const EXTRACT_OPTIONS = new Struct('gait_extract_options', {
  size: hidden(int),
  /** The nodes that touch the ground; by default, found from the keys. */
  contactNodes: ints,
  /** The start of the part to use, in seconds. */
  from: f64,
  to: f64,
  up: VECTOR,
  /** The character's; by default, measured. */
  height: f64,
  /** Straight travel within this angle of an axis follows it. */
  snap: f64,
  /** Less travel, in character heights, is sway. */
  minTravel: f64,
  /** A smaller turn is twist. */
  minTurn: f64,
  samplesPerSecond: f64,
  /** Of travel from the feet: 0 follows them exactly, 1 is constant speed. */
  smoothing: f64,
  contactCount: countOf('contactNodes'),
  /** The node whose travel is tried first. */
  rootNode: int,
  /** The node in whose space results are given. */
  characterNode: int,
  /** Where travel comes from. Auto is the root, else the contacts. */
  source: SOURCE,
  /** Where the turn comes from. */
  rotation: choice('auto', 'off', 'root', 'contacts'),
  /** Take all side-to-side travel, or none. By default a curved path is taken, and sway is not. */
  lateral: flagOrAuto,
  /** Take every change of height, or none. By default only a climb or a descent is taken. */
  vertical: flagOrAuto,
  /** Start at the origin, facing +Z, or stay. By default only a capture is moved there. */
  center: flagOrAuto,
});

export const SUMMARY = new Struct('gait_summary', {
  size: hidden(int),
  /** Why the travel comes from where it does. */
  reason: text,
  /** A doubt that the user should hear, or "". */
  notice: text,
  contactNodes: hidden(int),
  from: f64,
  to: f64,
  duration: f64,
  characterHeight: f64,
  upAxis: VECTOR,
  travelDirection: VECTOR,
  /** How far the root is carried from the first frame to the last. */
  cycleOffset: VECTOR,
  cycleDistance: f64,
  pathLength: f64,
  cycleRotation: f64,
  averageSpeed: f64,
  /** How far the last pose is from the first, in character heights. */
  seam: f64,
  /** The mean speed of planted feet, in character heights a second. */
  slide: f64,
  /** From 0 to 1. */
  confidence: f64,
  source: SOURCE,
  rootNode: int,
  characterNode: int,
  contactCount: hidden(int),
  extractsRotation: flag,
  loops: flag,
  /** The animation is in place already, and this is its stored motion. */
  stored: flag,
  animation: int,
});

export type ExtractOptions = Options<typeof EXTRACT_OPTIONS>;
export type Summary = Result<typeof SUMMARY>;

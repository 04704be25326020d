/** Draws the trajectory of a match database's pose on the floor. */
import { Vector3 } from 'three';
import { compose, type Database, type Delta } from '../../../bindings/js/src/index.ts';
import type { Anatomy } from '../anatomy.ts';
import { directionOf, headingOf } from '../space.ts';
import type { Marks } from '../stage/marks.ts';
import { colour } from '../stage/marks.ts';

/** The sizes of the marks, in character heights. */
const LINE_RADIUS = 0.004;
const POINT_RADIUS = 0.018;
const FACING_LENGTH = 0.1;

/** The points of a pose's trajectory feature, relative to the actor. */
export function trajectoryOf(database: Database, pose: number): Delta[] {
  const kinds = database.features().map((feature) => feature.kind);
  const feature = kinds.findIndex((kind) => kind.startsWith('trajectory'));
  if (feature < 0) return [];
  const values = database.values(pose, feature);
  const hasHeight = kinds[feature] === 'trajectory 3d';
  const points = [];
  while (values.length > 0) {
    const next = () => values.shift() ?? 0;
    const position = { x: next(), y: hasHeight ? next() : 0, z: next() };
    points.push({ ...position, yaw: headingOf({ x: next(), z: next() }) });
  }
  return points;
}

/** Draws a dot and a facing tick for each point, and a line that joins them. */
export function drawTrajectory(
  marks: Marks,
  { height, floor }: Anatomy,
  actor: Delta,
  points: readonly Delta[],
  tint: string,
): void {
  const onFloor = (step: Delta) => {
    const { x, y, z } = compose(actor, step);
    return new Vector3(x, y + floor, z);
  };
  marks.path(points.map(onFloor), LINE_RADIUS * height, colour(tint));
  for (const point of points) {
    const at = onFloor(point);
    marks.dot(at, POINT_RADIUS * height, colour(tint));
    const tip = directionOf(actor.yaw + point.yaw, FACING_LENGTH * height).add(at);
    marks.line(at, tip, 1.6 * LINE_RADIUS * height, colour(tint));
  }
}

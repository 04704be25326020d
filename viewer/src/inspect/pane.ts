/**
 * A scene of the Inspect tab: the character, and the lines that explain its motion. There are two
 * of these when they are shown side by side.
 */
import { Vector3 } from 'three';
import { compose, type Axes, type Delta } from '../../../bindings/js/src/index.ts';
import { ORIGIN, matrixOf } from '../space.ts';
import { Figure } from '../stage/figure.ts';
import { Marks, colour } from '../stage/marks.ts';
import { StageSet } from '../stage/stage.ts';
import type { Subject } from '../subject.ts';
import { slideGrade } from '../ui/format.ts';
import type { Take } from './take.ts';

/** The sizes of the marks, as fractions of the character's size or bulk. */
const LINE_RADIUS = 0.0045;
const PATH_RADIUS = 0.004;
const ROOT_PATH_RADIUS = 0.0026;
const RING_RADIUS = 0.11;
const FOOTPRINT_LENGTH = 0.14;
const TRAIL_SECONDS = 4; // Laps are drawn this far behind and ahead.
const MAX_LAPS = 8;
/** The camera follows this fraction of a jump, which keeps both the head and the floor in view. */
const FOLLOWED_RISE = 0.7;

export class Pane {
  readonly set: StageSet;
  readonly figure: Figure;
  /** Marks that are erased in every frame. Other panels may add to them. */
  readonly guides = new Marks('on top');
  readonly #trail = new Marks('flat', 6);
  readonly #ring = new Marks('flat', 6);
  #drawn: { take: Take; lap: number } | undefined;

  constructor(private readonly subject: Subject) {
    this.set = new StageSet(subject.anatomy);
    this.figure = new Figure(subject);
    this.set.add(this.figure, this.guides, this.#trail, this.#ring);
  }

  /**
   * Shows the clip with root motion, and returns the actor's transform. An infinite `dt` snaps the
   * camera.
   */
  showMoving(take: Take, lap: number, time: number, dt: number): Delta {
    if (this.#drawn?.take !== take || this.#drawn.lap !== lap) this.#drawTrail(take, lap);
    const start = take.lapStart(lap);
    const { place, matrices, pose, root } = take.at(time);
    this.figure.morph(pose);
    const first = take.at(take.clip.from).root;
    for (const point of [root, first]) point.applyMatrix4(matrixOf(start));
    const actor = compose(start, place);
    this.#show(matrices, actor, first, root, dt);
    return actor;
  }

  /** Shows the clip on an actor that does not move. The pose keeps whatever `axes` leave in it. */
  showStationary(take: Take, time: number, axes: Axes, dt: number): void {
    const rootAt = (when: number) => {
      const { place, matrices, pose, root } = take.at(when, axes);
      return { matrices, pose, root: root.applyMatrix4(matrixOf(place).invert()) };
    };
    const { matrices, pose, root } = rootAt(time);
    this.figure.morph(pose);
    this.#show(matrices, ORIGIN, rootAt(take.clip.from).root, root, dt);
  }

  #show(matrices: Float32Array, actor: Delta, first: Vector3, root: Vector3, dt: number): void {
    const { anatomy } = this.subject;
    const { size, bulk, floor, forward } = anatomy;
    const origin = new Vector3().copy(actor).setY(actor.y + floor);
    this.figure.show(matrices, matrixOf(actor));
    this.set.follow(root.clone().setY(actor.y + FOLLOWED_RISE * anatomy.riseOf(matrices)), dt);

    this.guides.erase();
    this.guides.line(root, origin, LINE_RADIUS * size, colour('offset'));
    this.guides.dot(origin, 2.2 * LINE_RADIUS * size, colour('offset'));
    this.guides.line(first, root, LINE_RADIUS * size, colour('travel'));
    for (const end of [first, root])
      this.guides.dot(end, 2.2 * LINE_RADIUS * size, colour('travel'));

    this.#ring.erase();
    this.#ring.ring(
      origin,
      RING_RADIUS * bulk,
      PATH_RADIUS * size,
      colour('accent'),
      actor.yaw + forward,
    );
  }

  #drawTrail(take: Take, lap: number): void {
    this.#drawn = { take, lap };
    this.#trail.erase();
    const { loops, moves, duration } = take.clip;
    const reach = loops && moves ? Math.min(Math.ceil(TRAIL_SECONDS / duration), MAX_LAPS) : 0;
    for (let each = lap - reach; each <= lap + reach; each++) this.#drawLap(take, each, reach > 0);
  }

  #drawLap(take: Take, lap: number, joinsLaps: boolean): void {
    const { size, bulk } = this.subject.anatomy;
    const start = take.lapStart(lap);
    const matrix = matrixOf(start);
    const placed = (path: Vector3[]) => path.map((point) => point.clone().applyMatrix4(matrix));
    this.#trail.path(placed(take.paths.actor), PATH_RADIUS * size, colour('accent'));
    this.#trail.path(placed(take.paths.root), ROOT_PATH_RADIUS * size, colour('text'));

    const { from, to } = take.clip;
    for (const print of take.footprints) {
      // A contact that crosses the loop's seam is listed at both ends, but is one footprint.
      const twin = take.footprints.find(
        ({ joint, plant, lift }) =>
          joint === print.joint &&
          ((print.plant === from && lift === to) || (print.lift === to && plant === from)),
      );
      if (joinsLaps && twin && twin.lift - twin.plant > print.lift - print.plant) continue;
      const at = print.position.clone().applyMatrix4(matrix);
      this.#trail.oval(
        at,
        print.yaw + start.yaw,
        FOOTPRINT_LENGTH * bulk,
        colour(slideGrade(take.slide)),
      );
    }
  }
}

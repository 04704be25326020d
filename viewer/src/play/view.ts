/** The Play tab: steer the character round the course, by any of gait's means. */
import { Vector3 } from 'three';
import { Pose, type Delta } from '../../../bindings/js/src/index.ts';
import { flat, matrixOf, ORIGIN } from '../space.ts';
import { Figure } from '../stage/figure.ts';
import { Marks } from '../stage/marks.ts';
import { StageSet } from '../stage/set.ts';
import type { Viewpoint } from '../stage/stage.ts';
import type { Subject } from '../subject.ts';
import { setText } from '../ui/dom.ts';
import { easing, fixed, length, messageOf, sentence, slideGrade } from '../ui/format.ts';
import type { View } from '../view.ts';
import { castOf, type Cast } from './cast.ts';
import { Course } from './course.ts';
import type { Wish } from './driver.ts';
import { Input } from './input.ts';
import { DRIVERS, Panels, type Choices } from './panels.ts';
import { Rig } from './rig.ts';
import { Throng } from './throng.ts';

const LONGEST_TICK = 1 / 50; // seconds: a slower frame is cut into several ticks

export class PlayView implements View {
  readonly panels: HTMLElement[];
  viewpoint: Viewpoint = { distance: 5.6, tilt: 1.24, yaw: Math.PI };

  readonly #set: StageSet;
  readonly #figure: Figure;
  readonly #course: Course;
  readonly #throng: Throng;
  readonly #marks = new Marks('on top', 6);
  readonly #input = new Input();
  readonly #choices: Choices;
  readonly #panels: Panels;
  #rig: Rig | undefined;
  #stance: Delta = ORIGIN;
  #speed = 0;

  constructor(private readonly subject: Subject) {
    const { anatomy, entries, skeleton } = subject;
    this.#set = new StageSet(anatomy);
    this.#figure = new Figure(subject);
    this.#course = new Course(anatomy);
    this.#throng = new Throng(anatomy);
    this.#set.add(this.#figure, this.#course, this.#throng, this.#marks);
    this.#figure.show(
      new Pose(skeleton).matrices(),
      matrixOf({ ...ORIGIN, yaw: -anatomy.forward }),
    );

    const clips = entries.filter(({ facts }) => facts.steers).map(({ clip }) => clip);
    // Captures have no cycles, and only motion matching can do without.
    const isCapture = !castOf(clips, anatomy).walk && clips.some((clip) => clip.moves);
    this.#choices = {
      driver: isCapture ? 'Motion matching' : 'Crossfades',
      mode: 'accel',
      locksFeet: anatomy.legs !== undefined,
      strafes: false,
      pace: 1,
      crowd: 0,
      clips: new Set(clips),
    };
    this.#panels = new Panels(subject, this.#choices, {
      rebuild: this.#rebuild.bind(this),
      populate: () => {
        const { walk, run } = this.#cast();
        this.#throng.populate(this.#choices.crowd, walk, run);
      },
      restart: () => {
        this.#stance = ORIGIN;
        this.#rebuild();
      },
    });
    this.panels = this.#panels.elements;
    this.#rebuild();
  }

  frame(dt: number, camera: Viewpoint): StageSet[] {
    const { strafes, pace } = this.#choices;
    const facing = strafes ? camera.yaw + Math.PI : undefined;
    this.#marks.erase();
    if (this.#rig && dt > 0)
      this.#play(this.#rig, { ...this.#input.read(camera.yaw), pace, facing }, dt);
    this.#throng.update(dt);
    this.#set.follow(new Vector3().copy(this.#stance), dt);
    this.#report();
    return [this.#set];
  }

  key(event: KeyboardEvent): boolean {
    return this.#input.press(event);
  }

  #cast(): Cast {
    return castOf([...this.#choices.clips], this.subject.anatomy);
  }

  #rebuild(): void {
    const { driver, locksFeet } = this.#choices;
    this.#rig?.free();
    this.#rig = undefined;
    try {
      const options = {
        Driver: DRIVERS[driver],
        cast: this.#cast(),
        locksFeet,
        start: this.#stance,
      };
      this.#rig = new Rig(this.subject, this.#course, options);
      this.#panels.describe(this.#rig.driver, this.#rig.driver.lacks);
    } catch (error) {
      this.#panels.describe(undefined, sentence(messageOf(error)));
    }
  }

  #play(rig: Rig, wish: Wish, dt: number): void {
    const ticks = Math.ceil(dt / LONGEST_TICK);
    for (let i = 0; i < ticks; i++) rig.tick(wish, this.#choices.mode, dt / ticks);
    const way = flat(new Vector3().copy(rig.actor).sub(this.#stance));
    this.#speed += (way / dt - this.#speed) * easing(dt, 0.2);
    this.#stance = rig.stance;
    this.#figure.show(rig.matrices, matrixOf(rig.actor));
    setText(this.#panels.readouts.playing, rig.driver.show(rig.character, this.#marks));
  }

  #report(): void {
    const { slide, speed, position, playing, cost } = this.#panels.readouts;
    const units = (value: number) => length(value, this.subject.anatomy.height);
    const slid = this.#rig?.meter.slide;
    setText(slide, fixed(slid, 3));
    slide.className = `big ${slid === undefined ? '' : slideGrade(slid)}`;
    setText(speed, `${units(this.#rig ? this.#speed : 0)}/s`);
    const { x, y, z } = this.#stance;
    setText(position, [x, y, z].map(units).join(', '));
    if (!this.#rig) setText(playing, 'nothing');
    const each = this.#throng.cost;
    const noCrowd = this.#choices.crowd > 0 ? 'needs a cycle' : '–';
    setText(cost, each === undefined ? noCrowd : `${fixed(each, 2)} µs a frame`);
  }
}

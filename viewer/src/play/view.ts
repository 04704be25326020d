/** The Play tab: the user steers the character round the course, with a choice of techniques. */
import { Vector3 } from 'three';
import { Pose, type Delta } from '../../../bindings/js/src/index.ts';
import { groundLength, matrixOf, ORIGIN } from '../space.ts';
import { Figure } from '../stage/figure.ts';
import { Marks } from '../stage/marks.ts';
import type { View, Viewpoint } from '../stage/stage.ts';
import { StageSet } from '../stage/stage.ts';
import type { Subject } from '../subject.ts';
import { setText } from '../ui/dom.ts';
import { easing, fixed, length, messageOf, sentence, slideGrade } from '../ui/format.ts';
import { Avatar } from './avatar.ts';
import { castOf, type Cast } from './cast.ts';
import { Course } from './course.ts';
import { WalkingCrowd } from './crowd.ts';
import type { Wish } from './driver.ts';
import { Input } from './input.ts';
import { DRIVERS, Panels, type Choices } from './panels.ts';

const LONGEST_TICK = 1 / 50; // In seconds. A longer frame is split into several ticks.

export class PlayView implements View {
  readonly panels: HTMLElement[];
  viewpoint: Viewpoint = { distance: 5.6, tilt: 1.24, yaw: Math.PI };

  readonly #set: StageSet;
  readonly #figure: Figure;
  readonly #course: Course;
  readonly #crowd: WalkingCrowd;
  readonly #marks = new Marks('on top', 6);
  readonly #input = new Input();
  readonly #choices: Choices;
  readonly #panels: Panels;
  #avatar: Avatar | undefined;
  #transform: Delta = ORIGIN;
  #speed = 0;

  constructor(private readonly subject: Subject) {
    const { anatomy, entries, skeleton } = subject;
    this.#set = new StageSet(anatomy);
    this.#figure = new Figure(subject);
    this.#course = new Course(anatomy);
    this.#crowd = new WalkingCrowd(anatomy);
    this.#set.add(this.#figure, this.#course, this.#crowd, this.#marks);
    this.#figure.show(
      new Pose(skeleton).matrices(),
      matrixOf({ ...ORIGIN, yaw: -anatomy.forward }),
    );

    const clips = entries.filter(({ facts }) => facts.steers).map(({ clip }) => clip);
    // Raw captures have no cycles, and only motion matching works without them.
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
        this.#crowd.populate(this.#choices.crowd, walk, run);
      },
      restart: () => {
        this.#transform = ORIGIN;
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
    if (this.#avatar && dt > 0)
      this.#play(this.#avatar, { ...this.#input.read(camera.yaw), pace, facing }, dt);
    this.#crowd.update(dt);
    this.#set.follow(new Vector3().copy(this.#transform), dt);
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
    this.#avatar?.free();
    this.#avatar = undefined;
    try {
      const options = {
        Driver: DRIVERS[driver],
        cast: this.#cast(),
        locksFeet,
        start: this.#transform,
      };
      this.#avatar = new Avatar(this.subject, this.#course, options);
      this.#panels.describe(this.#avatar.driver, this.#avatar.driver.lacks);
    } catch (error) {
      this.#panels.describe(undefined, sentence(messageOf(error)));
    }
  }

  #play(avatar: Avatar, wish: Wish, dt: number): void {
    const ticks = Math.ceil(dt / LONGEST_TICK);
    for (let i = 0; i < ticks; i++) avatar.tick(wish, this.#choices.mode, dt / ticks);
    const distance = groundLength(new Vector3().copy(avatar.actor).sub(this.#transform));
    this.#speed += (distance / dt - this.#speed) * easing(dt, 0.2);
    this.#transform = avatar.transform;
    this.#figure.show(avatar.matrices, matrixOf(avatar.actor));
    setText(this.#panels.readouts.playing, avatar.driver.show(avatar.character, this.#marks));
  }

  #report(): void {
    const { slide, speed, position, playing, cost } = this.#panels.readouts;
    const units = (value: number) => length(value, this.subject.anatomy.height);
    const slid = this.#avatar?.meter.slide;
    setText(slide, fixed(slid, 3));
    slide.className = `big ${slideGrade(slid)}`;
    setText(speed, `${units(this.#avatar ? this.#speed : 0)}/s`);
    const { x, y, z } = this.#transform;
    setText(position, [x, y, z].map(units).join(', '));
    if (!this.#avatar) setText(playing, 'nothing');
    const each = this.#crowd.cost;
    const noCrowd = this.#choices.crowd > 0 ? 'needs a cycle' : '–';
    setText(cost, each === undefined ? noCrowd : `${fixed(each, 2)} µs a frame`);
  }
}

/** The Play tab: the user steers the character round the course. */
import { Spherical, Vector3 } from 'three';
import { Controller, Database, Graph, Pose, type Delta } from '../../../bindings/js/src/index.ts';
import type { Session } from '../project/session.ts';
import { directionOf, groundLength, matrixOf, ORIGIN } from '../space.ts';
import { disposeTree } from '../stage/dispose.ts';
import { Figure } from '../stage/figure.ts';
import { StageSet, type View, type Viewpoint } from '../stage/stage.ts';
import type { Subject } from '../subject.ts';
import { hangingLine, setText } from '../ui/dom.ts';
import { easing, fixed, length, messageOf, slideGrade } from '../ui/format.ts';
import { Avatar, type Choices } from './avatar.ts';
import { Course } from './course.ts';
import { WalkingCrowd } from './crowd.ts';
import { GraphPanel } from './graph-panel.ts';
import { Input } from './input.ts';
import { Panels } from './panels.ts';

const LONGEST_TICK = 1 / 50; // In seconds. A longer frame is split into several ticks.
const EXPLANATION_SECONDS = 0.1; // Text that changed in every frame could not be read.
/** What the stick asks of a graph whose clips have no walk, in character heights a second. */
const USUAL_SPEEDS = { walk: 0.8, run: 2 };

const FIRST_CHOICES: Choices = {
  playsGraph: true,
  style: 'auto',
  mode: 'accel',
  locksFeet: true,
  strafes: false,
  pace: 1,
  crowd: 0,
};

/** Gives the reason instead, if these clips cannot be steered. */
function controllerFor({ pack }: Subject): Controller | string {
  try {
    return new Controller(pack, { database: Database.in(pack) });
  } catch (error) {
    return `This character cannot be steered: ${messageOf(error)}.`;
  }
}

export class PlayView implements View {
  readonly panels: HTMLElement[];
  viewpoint: Viewpoint;

  readonly #set: StageSet;
  readonly #figure: Figure;
  readonly #course: Course;
  readonly #crowd: WalkingCrowd;
  readonly #input = new Input();
  readonly #choices: Choices;
  readonly #panels: Panels;
  readonly #controller: Controller | undefined;
  readonly #graph: Graph | undefined;
  readonly #parameters: GraphPanel | undefined;
  #avatar: Avatar | undefined;
  #sinceExplained = Infinity;
  #actor: Delta;
  #speed = 0;

  /** It carries on from the view `before`: the same place, choices and camera. */
  constructor(
    private readonly subject: Subject,
    session: Session,
    before?: PlayView,
  ) {
    const { anatomy, skeleton } = subject;
    const start = { ...ORIGIN, yaw: -anatomy.forward };
    this.viewpoint = before?.viewpoint ?? { distance: 5.6, tilt: 1.24, yaw: Math.PI };
    this.#choices = before ? before.#choices : { ...FIRST_CHOICES };
    this.#actor = before ? before.#actor : start;
    this.#set = new StageSet(anatomy);
    this.#figure = new Figure(subject);
    this.#course = new Course(anatomy);
    this.#crowd = new WalkingCrowd(anatomy);
    this.#set.add(this.#figure, this.#course, this.#crowd);
    this.#set.follow(new Vector3().copy(this.#actor), Infinity);
    this.#figure.show(new Pose(skeleton).matrices(), matrixOf(this.#actor));

    const controller = controllerFor(subject);
    this.#controller = typeof controller === 'string' ? undefined : controller;
    this.#graph = Graph.in(subject.pack);
    const stick = before && before.#parameters?.stick;
    this.#parameters =
      this.#graph && new GraphPanel(this.#graph.parameters(), () => this.#avatar?.character, stick);
    const actions = {
      respawn: () => {
        this.#spawn(this.#actor);
      },
      apply: () => this.#avatar?.apply(this.#choices),
      jump: () => this.#avatar?.jump(),
      restart: this.#spawn.bind(this, start),
      populate: () => {
        this.#crowd.populate(this.#controller, this.#choices.crowd);
      },
    };
    this.#panels = new Panels(subject, session, controller, this.#choices, actions, {
      stick: this.#input.stick,
      parameters: this.#parameters?.element,
    });
    this.panels = this.#panels.elements;
    this.#spawn(this.#actor);
    const earlier = before && before.#avatar;
    if (earlier) this.#avatar?.takeOver(earlier);
    actions.populate();
  }

  frame(dt: number, camera: Viewpoint): StageSet[] {
    if (dt > 0) this.#play(camera.yaw, dt);
    this.#crowd.update(dt);
    const actor = new Vector3().copy(this.#actor);
    this.#set.follow(actor, dt);
    const { distance, tilt, yaw } = camera;
    const toCamera = new Spherical(distance * this.subject.anatomy.size, tilt, yaw);
    this.#course.reveal(actor, new Vector3().setFromSpherical(toCamera), dt);
    this.#report();
    return [this.#set];
  }

  key(event: KeyboardEvent): boolean {
    return this.#input.press(event) || (this.#playedGraph?.press(event) ?? false);
  }

  dispose(): void {
    this.#input.dispose();
    this.#crowd.populate(undefined, 0);
    this.#avatar?.free();
    this.#avatar = undefined;
    this.#controller?.free();
    this.#graph?.free();
    disposeTree(this.#set);
  }

  /** The graph's panel, if the graph is what plays. */
  get #playedGraph(): GraphPanel | undefined {
    return this.#choices.playsGraph ? this.#parameters : undefined;
  }

  #spawn(start: Delta): void {
    const source = this.#playedGraph ? this.#graph : this.#controller;
    this.#avatar?.free();
    this.#actor = start;
    this.#avatar = source && new Avatar(this.subject, this.#course, source, start);
    this.#avatar?.apply(this.#choices);
  }

  #steer(avatar: Avatar, cameraYaw: number): void {
    const { pace, strafes } = this.#choices;
    const { direction, runs, jumps } = this.#input.read(cameraYaw);
    const speed =
      this.#controller?.[runs ? 'runSpeed' : 'walkSpeed'] ??
      USUAL_SPEEDS[runs ? 'run' : 'walk'] * this.subject.anatomy.height;
    const velocity = direction.multiplyScalar(pace * speed);
    avatar.character.setVelocity(velocity); // For the modes in which gameplay moves the actor.
    if (jumps) avatar.jump();
    if (this.#playedGraph) this.#playedGraph.steer(velocity);
    else avatar.character.steer(velocity, strafes ? directionOf(cameraYaw + Math.PI) : undefined);
  }

  #play(cameraYaw: number, dt: number): void {
    const avatar = this.#avatar;
    if (!avatar) return;
    this.#steer(avatar, cameraYaw);
    const ticks = Math.ceil(dt / LONGEST_TICK);
    for (let i = 0; i < ticks; i++) avatar.tick(dt / ticks);

    const distance = groundLength(new Vector3().copy(avatar.actor).sub(this.#actor));
    this.#speed += (distance / dt - this.#speed) * easing(dt, 0.2);
    this.#actor = avatar.actor;
    this.#figure.show(avatar.matrices, matrixOf(this.#actor));
    this.#figure.morph(avatar.pose);
    this.#playedGraph?.refresh();
    this.#sinceExplained += dt;
    if (this.#sinceExplained >= EXPLANATION_SECONDS) this.#explain(avatar);
  }

  #explain(avatar: Avatar): void {
    this.#sinceExplained = 0;
    const lines = [...avatar.markers.lines(), ...avatar.character.explain().trimEnd().split('\n')];
    this.#panels.readouts.why.replaceChildren(...lines.map(hangingLine));
    if (this.#playedGraph) return;
    const { clipName, role, style, airborne, blocked } = avatar.character.locomotion();
    const states = [role, `${style} style`, airborne && 'in the air', blocked && 'blocked'];
    setText(
      this.#panels.readouts.playing,
      `${clipName || 'unnamed clip'}: ${states.filter(Boolean).join(', ')}`,
    );
  }

  #report(): void {
    const { slide, speed, position, cost } = this.#panels.readouts;
    const units = (value: number) => length(value, this.subject.anatomy.height);
    const slid = this.#avatar?.meter?.slide;
    setText(slide, fixed(slid, 3));
    slide.className = `big ${slideGrade(slid)}`;
    setText(speed, `${units(this.#speed)}/s`);
    const { x, y, z } = this.#actor;
    setText(position, [x, y, z].map(units).join(', '));
    const each = this.#crowd.cost;
    setText(cost, each === undefined ? '–' : `${fixed(each, 2)} µs a frame`);
  }
}

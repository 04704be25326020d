/** The character that the user steers. libgait's controller, or the pack's graph, decides all it does. */
import type { Vector3 } from 'three';
import { Character, Controller, Pose, SlideMeter } from '../../../bindings/js/src/index.ts';
import type { Delta, Graph, Mode, MoveRequest, Style } from '../../../bindings/js/src/index.ts';
import { deltaOf, placeOf } from '../space.ts';
import type { Subject } from '../subject.ts';
import type { Course } from './course.ts';
import { MarkerLog } from './marker-log.ts';

const JUMP_HEIGHT = 0.42; // In character heights: enough to land on the course's deck.
const TAKE_OFF_SPEED = 0.8; // In character heights a second. Rising faster leaves the ground.

/** The settings of the Play tab. */
export interface Choices {
  /** Whether the pack's graph plays, if it has one, and not the plain controller. */
  playsGraph: boolean;
  style: Style;
  mode: Mode;
  locksFeet: boolean;
  strafes: boolean;
  /** Multiplies the speed that is asked for. */
  pace: number;
  crowd: number;
}

/** A jump's arc is root motion, which only these modes give to the actor. */
export const canJumpIn = (mode: Mode): boolean => mode === 'accel' || mode === 'translate';

export class Avatar {
  readonly character: Character;
  /** Absent if the character has no feet. */
  readonly meter: SlideMeter | undefined;
  readonly pose: Pose;
  readonly matrices: Float32Array;
  readonly markers = new MarkerLog();
  #isJumping = false;

  constructor(
    private readonly subject: Subject,
    private readonly course: Course,
    private readonly source: Controller | Graph,
    start: Delta,
  ) {
    this.character = new Character(source);
    this.character.place = placeOf(start);
    const { legs } = subject.anatomy;
    this.meter = legs && new SlideMeter(legs);
    this.pose = new Pose(subject.skeleton);
    this.matrices = this.pose.matrices();
  }

  get actor(): Delta {
    return deltaOf(this.character.place);
  }

  /** Each of these takes effect smoothly, on the running character. */
  apply({ style, mode, locksFeet }: Choices): void {
    this.character.mode = mode;
    if (!(this.source instanceof Controller)) return;
    this.character.setStyle(style);
    this.character.lockFeet(locksFeet);
  }

  jump(): void {
    if (this.source instanceof Controller && canJumpIn(this.character.mode))
      this.character.jump(JUMP_HEIGHT * this.subject.anatomy.height);
  }

  /** Carries on from the avatar of an earlier pack or graph, without a pop. */
  takeOver(earlier: Avatar): void {
    this.character.takeOver(earlier.character);
    this.#isJumping = earlier.#isJumping;
  }

  /** A flight lasts from a fast rise until the ground stops it, or root motion has no more of it. */
  #move(request: MoveRequest): Vector3 {
    const { offset, dt } = request;
    this.#isJumping ||= offset.y > TAKE_OFF_SPEED * this.subject.anatomy.height * dt;
    const moved = this.course.move(request, this.#isJumping);
    const isStopped = offset.y < 0 && moved.y > offset.y / 2;
    if (isStopped || offset.y === 0) this.#isJumping = false;
    return moved;
  }

  tick(dt: number): void {
    const { character, course } = this;
    character.tick(dt, this.#move.bind(this));
    this.markers.record(character.events(), dt);
    character.pose(this.pose, course.ground);
    this.pose.matrices(this.matrices);
    this.meter?.update(this.pose, { actor: this.actor, dt, ground: course.ground });
  }

  free(): void {
    this.character.free();
    this.pose.free();
    this.meter?.free();
  }
}

/** The Inspect tab: it plays one clip at a time, and shows how its root motion was found. */
import { Vector3 } from 'three';
import { Database, Pose, type Axes } from '../../../bindings/js/src/index.ts';
import { matrixOf, ORIGIN } from '../space.ts';
import type { View } from '../stage/stage.ts';
import { cellSize, type StageSet } from '../stage/stage.ts';
import type { Subject } from '../subject.ts';
import { toggle } from '../ui/controls.ts';
import { div, html, keyHints, legendItem, note, section, warning } from '../ui/dom.ts';
import { clamp, SLIDE_LIMITS } from '../ui/format.ts';
import { Pane } from './pane.ts';
import { ClipList, PoseCard, Settings } from './panels.ts';
import { Take } from './take.ts';
import { Timeline, Transport } from './timeline.ts';
import { Variant } from './variant.ts';

const ALL_IN_POSE: Axes = { x: 'keep', y: 'keep', z: 'keep', yaw: 'keep' };
const HINTS = { Space: 'play', '← →': 'step', '↑ ↓': 'clip', 'R B S': 'reverse, bones, sides' };

export class InspectView implements View {
  readonly panels: HTMLElement[];
  viewpoint;

  readonly #variants: Variant[];
  readonly #list: ClipList;
  readonly #settings: Settings;
  readonly #timeline: Timeline;
  readonly #transport = new Transport();
  readonly #card: PoseCard | undefined;
  readonly #moving: Pane;
  #stationary: Pane | undefined;
  #take: Take | undefined;
  #chosen = 0;
  #snapsCamera = true;

  readonly #captions = div(
    'captions',
    ...['Without root motion', 'With root motion'].map((text) => html('span', {}, text)),
  );
  readonly #bones = toggle('Bones', false, (on) => (this.#moving.figure.showsBones = on));
  readonly #sides = toggle('Side by side', false, (on) => {
    this.#captions.hidden = !on;
    this.#snapsCamera = true;
  });

  constructor(private readonly subject: Subject) {
    const { anatomy, entries, model, pack } = subject;
    this.viewpoint = { distance: 3.1, tilt: 1.2, yaw: anatomy.forward - 1.05 };
    this.#moving = new Pane(subject);
    this.#variants = entries.map((entry) => new Variant(entry, model));
    this.#list = new ClipList(this.#variants, anatomy.height, this.#choose.bind(this));
    this.#settings = new Settings(anatomy.height, () => {
      this.#load(this.#transport.time);
    });
    this.#timeline = new Timeline(anatomy, this.#transport.scrub.bind(this.#transport));
    const database =
      subject.hadDatabase || !subject.entries[0]?.facts.options ? Database.in(pack) : undefined;
    this.#card = database && new PoseCard(database, anatomy);
    this.#captions.hidden = true;
    this.panels = this.#layOut();

    const rank = ({ clip, entry }: Variant) =>
      Number(clip.moves) * (1 + Number(clip.loops) + 2 * Number(entry.facts.steers));
    const ranks = this.#variants.map(rank);
    if (entries.length > 0) this.#choose(ranks.indexOf(Math.max(...ranks)));
    else this.#moving.figure.show(new Pose(subject.skeleton).matrices(), matrixOf(ORIGIN));
    requestAnimationFrame(() => {
      // On a narrow screen the whole page scrolls, and this would hide the stage.
      if (document.body.scrollHeight <= innerHeight) this.#list.reveal(this.#chosen, 'center');
    });
  }

  frame(dt: number): StageSet[] {
    const take = this.#take;
    const variant = this.#variants[this.#chosen];
    if (!take || !variant) {
      this.#moving.set.follow(new Vector3(), dt);
      return [this.#moving.set];
    }
    this.#transport.advance(dt);
    const { lap, time } = this.#transport;
    const follow = this.#snapsCamera ? Infinity : dt;
    this.#snapsCamera = false;
    this.#timeline.moveTo(time);
    const actor = this.#moving.showMoving(take, lap, time, follow);
    this.#card?.show(take.clip, time, actor, this.#moving.guides);
    if (this.#captions.hidden) return [this.#moving.set];

    // This pane shows the clip as it is in the file: a travelling root leaves its actor behind.
    const { source, stored } = variant.findings;
    this.#stationary ??= new Pane(this.subject);
    const stationary = this.#stationary;
    stationary.figure.showsBones = this.#moving.figure.showsBones;
    stationary.showStationary(take, time, source === 'root' && !stored ? ALL_IN_POSE : {}, follow);
    return [stationary.set, this.#moving.set];
  }

  key({ key }: KeyboardEvent): boolean {
    const transport = this.#transport;
    const button = { r: transport.reverse, b: this.#bones, s: this.#sides }[key.toLowerCase()];
    if (button) button.click();
    else if (key === ' ') transport.playing = !transport.playing;
    else if (key === 'ArrowLeft' || key === 'ArrowRight')
      transport.step(key === 'ArrowLeft' ? -1 : 1);
    else if (key === 'ArrowUp' || key === 'ArrowDown') {
      this.#choose(
        clamp(this.#chosen + (key === 'ArrowUp' ? -1 : 1), 0, this.#variants.length - 1),
      );
      this.#list.reveal(this.#chosen);
    } else return false;
    return true;
  }

  #choose(index: number): void {
    const variant = this.#variants[index];
    if (!variant) return;
    this.#chosen = index;
    this.#settings.show(variant);
    this.#load();
  }

  #load(time?: number): void {
    const { clip, axes, entry, slide } = this.#variants[this.#chosen] as Variant;
    this.#take?.free();
    this.#take = new Take(clip, axes, this.subject.anatomy, slide);
    this.#transport.load(clip, time);
    this.#timeline.show(this.#take, entry.clip.markers());
    this.#list.show(this.#chosen);
    this.#snapsCamera = true;
  }

  #layOut(): HTMLElement[] {
    const { anatomy, entries, problem } = this.subject;
    if (entries.length === 0)
      return [div('left', section('No clips', note('This file has no animation to show.')))];
    const legend = div(
      'legend',
      legendItem('travel', 'root’s travel'),
      legendItem('offset', 'root to origin'),
      legendItem('accent', 'path'),
      this.#card && legendItem('bone', 'trajectory'),
      legendItem('good', 'planted feet'),
      legendItem('fair', `slide ${SLIDE_LIMITS[0]}+`),
      legendItem('poor', `${SLIDE_LIMITS[1]}+`),
      legendItem('grid', `grid ${Number(cellSize(anatomy.height).toPrecision(1))}`),
    );
    const transport = div('transport', ...this.#transport.controls, this.#bones, this.#sides);
    const hints = html('section', {}, keyHints({ ...HINTS, 'Q E + −': 'camera' }));
    return [
      div('overlay', warning(problem), this.#captions, legend),
      div('left', this.#list.element),
      div('bottom', transport, this.#timeline.element),
      div('right', this.#card?.element, this.#settings.element, hints),
    ];
  }
}

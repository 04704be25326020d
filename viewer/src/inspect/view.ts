/** The Inspect tab: one clip at a time, and why it moves as it does. */
import { Vector3 } from 'three';
import { Database, Pose, type Axes } from '../../../bindings/js/src/index.ts';
import { matrixOf, ORIGIN } from '../space.ts';
import { cellSize, type StageSet } from '../stage/set.ts';
import type { Subject } from '../subject.ts';
import { toggle } from '../ui/controls.ts';
import { div, html, keyHints, legendItem, note, section, warning } from '../ui/dom.ts';
import { clamp, SLIDE_LIMITS } from '../ui/format.ts';
import type { View } from '../view.ts';
import { ClipList } from './clip-list.ts';
import { Pane } from './pane.ts';
import { PoseCard } from './pose-card.ts';
import { Settings } from './settings.ts';
import { Take } from './take.ts';
import { Timeline } from './timeline.ts';
import { Transport } from './transport.ts';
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
  #staying: Pane | undefined;
  #take: Take | undefined;
  #chosen = 0;
  #cuts = true;

  readonly #captions = div(
    'captions',
    ...['Without root motion', 'With root motion'].map((text) => html('span', {}, text)),
  );
  readonly #bones = toggle('Bones', false, (on) => (this.#moving.figure.showsBones = on));
  readonly #sides = toggle('Side by side', false, (on) => {
    this.#captions.hidden = !on;
    this.#cuts = true;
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
      // Where the whole page scrolls, the stage stays in sight.
      if (document.body.scrollHeight <= innerHeight) this.#list.reveal(this.#chosen, 'center');
    });
  }

  frame(dt: number): StageSet[] {
    const [take, variant] = [this.#take, this.#variants[this.#chosen]];
    if (!take || !variant) {
      this.#moving.set.follow(new Vector3(), dt);
      return [this.#moving.set];
    }
    this.#transport.advance(dt);
    const { lap, time } = this.#transport;
    const follow = this.#cuts ? Infinity : dt;
    this.#cuts = false;
    this.#timeline.moveTo(time);
    const actor = this.#moving.showMoving(take, lap, time, follow);
    this.#card?.show(take.clip, time, actor, this.#moving.guides);
    if (this.#captions.hidden) return [this.#moving.set];

    // As the file has it: a root that travels leaves its actor behind, and other clips stay put.
    const { source, stored } = variant.findings;
    const staying = (this.#staying ??= new Pane(this.subject));
    staying.figure.showsBones = this.#moving.figure.showsBones;
    staying.showStaying(take, time, source === 'root' && !stored ? ALL_IN_POSE : {}, follow);
    return [staying.set, this.#moving.set];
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
    const { clip, axes, entry } = this.#variants[this.#chosen] as Variant;
    this.#take?.free();
    this.#take = new Take(clip, axes, this.subject.anatomy);
    this.#transport.load(clip, time);
    this.#timeline.show(this.#take, entry.clip.markers());
    this.#list.show(this.#chosen);
    this.#cuts = true;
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
      legendItem('good', 'planted'),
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

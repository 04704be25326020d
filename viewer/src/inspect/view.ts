/** The Inspect tab: it plays one clip at a time, shows how its root motion was found, and edits it. */
import { Vector3 } from 'three';
import { Database, Pose, type Axes } from '../../../bindings/js/src/index.ts';
import { projectPanels } from '../editor/files.ts';
import type { PairsDialog } from '../editor/pairs.ts';
import type { Session } from '../project/session.ts';
import { matrixOf, ORIGIN } from '../space.ts';
import { disposeTree } from '../stage/dispose.ts';
import { cellSize, type StageSet, type View, type Viewpoint } from '../stage/stage.ts';
import type { ClipSource, Entry, Subject } from '../subject.ts';
import { toggle } from '../ui/controls.ts';
import { div, html, keyHints, legendItem, note, section } from '../ui/dom.ts';
import { clamp, SLIDE_LIMITS } from '../ui/format.ts';
import { Pane } from './pane.ts';
import { ClipList, PoseCard } from './panels.ts';
import { ClipSettings } from './settings.ts';
import { Take } from './take.ts';
import { Timeline, Transport } from './timeline.ts';

const ALL_IN_POSE: Axes = { x: 'keep', y: 'keep', z: 'keep', yaw: 'keep' };
const HINTS = { Space: 'play', '← →': 'frame', '↑ ↓': 'clip', 'R B S': 'reverse, bones, sides' };

const isOn = (button: HTMLElement): boolean => button.ariaPressed === 'true';

const isSameClip = (a: ClipSource, b?: ClipSource): boolean =>
  a.file === b?.file && a.clip === b.clip;

export class InspectView implements View {
  readonly panels: HTMLElement[];
  viewpoint: Viewpoint;

  readonly #list: ClipList;
  readonly #settings: ClipSettings;
  readonly #timeline: Timeline;
  readonly #transport: Transport;
  readonly #bones: HTMLButtonElement;
  readonly #sides: HTMLButtonElement;
  readonly #card: PoseCard | undefined;
  readonly #moving: Pane;
  #stationary: Pane | undefined;
  #take: Take | undefined;
  #chosen = 0;
  #snapsCamera = true;

  readonly #previewing = div('previewing', 'Per-axis preview: this is not what is saved');
  readonly #captions = div(
    'captions',
    ...['Without root motion', 'With root motion'].map((text) => html('span', {}, text)),
  );

  /** It carries on from the view `before`: the same clip, time and camera. */
  constructor(
    private readonly subject: Subject,
    private readonly session: Session,
    pairs: PairsDialog,
    before?: InspectView,
  ) {
    const { anatomy, entries, pack } = subject;
    this.viewpoint = before?.viewpoint ?? { distance: 3.1, tilt: 1.2, yaw: anatomy.forward - 1.05 };
    this.#transport = before ? before.#transport : new Transport();
    this.#bones = before ? before.#bones : toggle('Bones', false);
    this.#sides = before ? before.#sides : toggle('Side by side', false);
    this.#moving = new Pane(subject);
    this.#list = new ClipList(entries, anatomy.height, this.#choose.bind(this));
    const scope = before ? before.#settings.scope : 'This clip';
    this.#settings = new ClipSettings(session, pairs, scope, (axes) => {
      this.#load(this.#transport.time, axes);
    });
    this.#timeline = new Timeline(anatomy, this.#transport.scrub.bind(this.#transport));
    const database = Database.in(pack);
    this.#card = database && new PoseCard(database, anatomy);
    this.panels = this.#layOut();
    if (entries.length > 0) this.#chooseFirst(before);
    else this.#moving.figure.show(new Pose(subject.skeleton).matrices(), matrixOf(ORIGIN));
  }

  frame(dt: number): StageSet[] {
    const take = this.#take;
    const entry = this.#entry;
    if (!take || !entry) {
      this.#moving.set.follow(new Vector3(), dt);
      return [this.#moving.set];
    }
    this.#transport.advance(dt);
    const { lap, time } = this.#transport;
    const hasSides = isOn(this.#sides);
    const follow = this.#snapsCamera || hasSides === this.#captions.hidden ? Infinity : dt;
    this.#snapsCamera = false;
    this.#captions.hidden = !hasSides;
    this.#timeline.moveTo(time);
    this.#moving.figure.showsBones = isOn(this.#bones);
    const actor = this.#moving.showMoving(take, lap, time, follow);
    this.#card?.show(take.clip, time, actor, this.#moving.guides);
    if (!hasSides) return [this.#moving.set];

    // This pane shows the clip as it is in the file: a travelling root leaves its actor behind.
    const { source, stored } = entry.summary;
    this.#stationary ??= new Pane(this.subject);
    const stationary = this.#stationary;
    stationary.figure.showsBones = isOn(this.#bones);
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
      const last = this.subject.entries.length - 1;
      this.#choose(clamp(this.#chosen + (key === 'ArrowUp' ? -1 : 1), 0, last));
      this.#list.reveal(this.#chosen);
    } else return false;
    return true;
  }

  /** Goes back from a per-axis preview to the clip as it is saved. */
  endPreview(): void {
    if (this.#take && !this.#previewing.hidden) this.#choose(this.#chosen, this.#transport.time);
  }

  dispose(): void {
    this.#take?.free();
    this.#take = undefined;
    for (const pane of [this.#moving, this.#stationary]) if (pane) disposeTree(pane.set);
  }

  get #entry(): Entry | undefined {
    return this.subject.entries[this.#chosen];
  }

  /** Chooses the first clip that is new, or else the one from before, or else a cycle. */
  #chooseFirst(before?: InspectView): void {
    const { entries } = this.subject;
    const earlier = before?.subject.entries ?? [];
    const was = before && before.#entry;
    const files = new Set(earlier.map(({ source }) => source.file));
    const ranks = entries.map(
      ({ clip, source }) =>
        Number(!files.has(source.file)) * 8 +
        Number(isSameClip(source, was?.source)) * 4 +
        Number(clip.moves) * (1 + Number(clip.loops)),
    );
    const best = Math.max(...ranks);
    const wasRemoved = before && was && best < 4;
    const index = wasRemoved ? Math.min(before.#chosen, entries.length - 1) : ranks.indexOf(best);
    const isKept = isSameClip((entries[index] as Entry).source, was?.source);
    this.#choose(index, isKept ? this.#transport.time : undefined);
    requestAnimationFrame(() => {
      // On a narrow screen the whole page scrolls, which would be a surprise here.
      if (!isKept && document.body.scrollHeight <= innerHeight) this.#list.reveal(index);
    });
  }

  #choose(index: number, time?: number): void {
    const entry = this.subject.entries[index];
    if (!entry) return;
    this.#chosen = index;
    this.#settings.show(entry);
    this.#load(time);
  }

  #load(time?: number, axes: Axes = {}): void {
    const { clip, summary, source } = this.#entry as Entry;
    const previews = Object.values(axes).some((mode) => mode !== 'extracted');
    this.#take?.free();
    const take = new Take(clip, axes, this.subject.anatomy, previews ? undefined : summary.slide);
    this.#take = take;
    this.#previewing.hidden = !previews;
    this.#transport.load(clip, source.lastFrame, time);
    this.#timeline.show(take, clip.markers());
    const { distance, place } = take.sampleAt(clip.to);
    const figures = { pathLength: distance, cycleRotation: place.yaw, slide: NaN };
    this.#list.show(this.#chosen, previews ? figures : undefined);
    this.#snapsCamera = true;
  }

  #legend(): HTMLElement {
    const [fair, poor] = SLIDE_LIMITS;
    const cell = Number(cellSize(this.subject.anatomy.height).toPrecision(1));
    return div(
      'legend',
      legendItem('accent', 'extracted path', ' of the actor'),
      legendItem('text', 'root’s own path'),
      legendItem('travel', 'root’s travel', ' in this lap'),
      legendItem('offset', 'root to actor'),
      this.#card && legendItem('bone', 'trajectory', ' of the matched pose'),
      legendItem('good', 'feet plant'),
      legendItem('fair', 'slip', ` ${fair}+`),
      legendItem('poor', 'skate', ` ${poor}+ heights/s`),
      legendItem('grid', `grid ${cell}`),
    );
  }

  #layOut(): HTMLElement[] {
    const project = projectPanels(this.session);
    if (this.subject.entries.length === 0)
      return [
        div('left', section('No clips', note('Drop clips here, to put them on it.')), ...project),
      ];
    const transport = div('transport', ...this.#transport.controls);
    const toggles = div('buttons toggles', this.#bones, this.#sides);
    const hints = html('section', {}, keyHints({ ...HINTS, 'Q E + −': 'camera' }));
    return [
      div('overlay', toggles, this.#captions, this.#previewing, this.#legend()),
      div('left split', div('scrolls', this.#list.element), div('scrolls', ...project)),
      div('bottom', transport, this.#timeline.element),
      div('right', this.#card?.element, this.#settings.element, hints),
    ];
  }
}

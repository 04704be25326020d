/** Motion matching: the stick shapes a trajectory, and the database's best pose follows it. */
import type { Character, Graph, Physics } from '../../../bindings/js/src/index.ts';
import { Database, Matcher } from '../../../bindings/js/src/index.ts';
import { deltaOf, directionOf, ORIGIN } from '../space.ts';
import type { Marks } from '../stage/marks.ts';
import type { Subject } from '../subject.ts';
import { drawTrajectory, trajectoryOf } from '../trajectory.ts';
import { div, html, readout, row, section, setText } from '../ui/dom.ts';
import { DEGREE, fixed } from '../ui/format.ts';
import type { Cast } from './cast.ts';
import type { Driver, Wish } from './driver.ts';

const POINTS = [1 / 3, 2 / 3, 1]; // seconds ahead: those of the default trajectory feature
const LINE = Array.from({ length: 19 }, (_, i) => (i - 6) / 12); // from half a second ago
const LEAST_TURN = 30 * DEGREE; // a second
const STEERED = { warpRate: 240 * DEGREE, warpAngle: Math.PI };
const WALK = 0.8; // heights a second, where no cycle says what a walk is

export class ByMatching implements Driver {
  readonly root: number;
  readonly forward: number;
  readonly lacks: string | undefined;
  readonly noStrafing: string | undefined;
  readonly legend = { accent: 'wanted trajectory', bone: 'matched trajectory' };
  readonly panel: HTMLElement;

  readonly #database: Database;
  readonly #speeds: { walk: number; run: number };
  readonly #costs: { bar: HTMLElement; value: HTMLElement }[];
  readonly #jumps = readout('Jumps');
  #matcher: Matcher | undefined;

  constructor(
    graph: Graph,
    cast: Cast,
    private readonly subject: Subject,
  ) {
    const { pack, anatomy, noDatabase } = subject;
    const database = Database.in(pack);
    if (!database) throw new Error(noDatabase);
    this.#database = database;
    this.forward = database.facing;
    const { fastest, poses, seconds, mostLeft, mostRight } = database.report();
    const turns = Math.min(mostLeft, -mostRight) > LEAST_TURN;
    this.root = graph.matching(database, turns ? {} : STEERED);
    if (!turns) this.lacks = 'The clips do not turn both ways, so warping does the turning.';
    if (!cast.strafes) this.noStrafing = 'Strafing needs clips that go sideways or backwards.';

    const walk = cast.walk?.speed ?? Math.min(WALK * anatomy.height, fastest);
    this.#speeds = { walk, run: cast.run && cast.run !== cast.walk ? cast.run.speed : fastest };

    const names = this.#database.features().map((feature) => feature.name);
    this.#costs = names.map((name) => ({ bar: div('bar'), value: readout(name) }));
    this.panel = section(
      'Cost of the last match',
      ...this.#costs.map(({ bar, value }, i) => row(names[i] ?? '', value, bar)),
      row('Jumps', this.#jumps),
      html(
        'p',
        { class: 'note' },
        `${poses} poses, ${fixed(seconds, 1)} s searchable. The command made this database, so “Clips in use” does not change it.`,
      ),
    );
  }

  tick(character: Character, wish: Wish, dt: number, physics: Physics): void {
    const matcher = (this.#matcher ??= new Matcher(character, this.root));
    const speed = wish.pace * this.#speeds[wish.runs ? 'run' : 'walk'];
    matcher.configure({ speed });
    matcher.setStick(wish.stick);
    matcher.setFacing(wish.facing === undefined ? undefined : directionOf(wish.facing));
    character.setVelocity(wish.stick.clone().multiplyScalar(speed));
    character.tick(dt, physics);
  }

  show(character: Character, marks: Marks): string {
    const matcher = this.#matcher;
    if (!matcher) return '';
    const { pose, winner, cost, jumps, searches } = matcher.match();
    const { anatomy } = this.subject;
    const actor = deltaOf(character.place);
    const wanted = (seconds: number) => matcher.wanted(seconds);
    drawTrajectory(marks, anatomy, actor, POINTS.map(wanted), 'accent', LINE.map(wanted));
    if (pose < 0 || winner < 0) return '';
    const matched = trajectoryOf(this.#database, pose);
    drawTrajectory(marks, anatomy, actor, matched, 'bone', [ORIGIN, ...matched]);

    this.#costs.forEach(({ bar, value }, feature) => {
      const own = matcher.cost(winner, feature);
      bar.style.setProperty('--fraction', `${cost > 0 ? (100 * own) / cost : 0}%`);
      setText(value, fixed(own, 3));
    });
    setText(this.#jumps, `${jumps} in ${searches} searches`);
    const source = this.#database.source(pose);
    if (!source) return '';
    return `${source.clip.name}${source.mirrored ? ', mirrored,' : ''} at ${fixed(source.time, 1)} s`;
  }
}

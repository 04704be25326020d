/** The classic: an idle, a walk and a run that crossfade, on an actor that gameplay turns. */
import { Vector3 } from 'three';
import type { Character, Graph, Physics } from '../../../bindings/js/src/index.ts';
import { headingOf } from '../space.ts';
import type { Subject } from '../subject.ts';
import { easing } from '../ui/format.ts';
import type { Cast, Cycle } from './cast.ts';
import { addIdle, lackOfIdle, requireCycles, turn, type Driver, type Wish } from './driver.ts';

const FADE_SECONDS = 0.25;

export class ByClips implements Driver {
  readonly root: number;
  readonly lacks: string | undefined;
  readonly noStrafing = 'Strafing needs the blend space or motion matching.';
  readonly #parts: Record<'idle' | 'walk' | 'run', { node: number; name: string; speed: number }>;
  readonly #velocity = new Vector3();
  #playing = '';

  constructor(
    graph: Graph,
    cast: Cast,
    private readonly subject: Subject,
  ) {
    const { walk, run } = requireCycles(cast);
    const sync = graph.sync();
    const part = ({ clip, speed }: Cycle) => ({
      node: graph.player(clip, { sync }),
      name: clip.name,
      speed,
    });
    const idle = { node: addIdle(graph, cast), name: cast.idle?.name ?? 'nothing', speed: 0 };
    this.#parts = { idle, walk: part(walk), run: part(run) };
    const children = Object.values(this.#parts).map(({ node }) => ({ node, fadeIn: FADE_SECONDS }));
    this.root = graph.switch(children);
    this.lacks = lackOfIdle(cast);
  }

  tick(character: Character, { stick, runs, pace }: Wish, dt: number, physics: Physics): void {
    const moves = stick.lengthSq() > 0;
    const { node, name, speed } = this.#parts[moves ? (runs ? 'run' : 'walk') : 'idle'];
    this.#playing = name;
    character.play(node);
    if (moves) turn(character, this.subject.anatomy, headingOf(stick), dt);
    const wanted = stick.clone().setLength(speed * pace);
    character.setVelocity(this.#velocity.lerp(wanted, easing(dt, FADE_SECONDS / 2)));
    character.tick(dt, physics);
  }

  show(): string {
    return this.#playing;
  }
}

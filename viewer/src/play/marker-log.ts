/** The markers that a playing character has passed lately, such as the ends of a hit window. */
import type { CharacterEvent } from '../../../bindings/js/src/index.ts';
import { fixed } from '../ui/format.ts';

const KEPT = 4;
const VERBS: Partial<Record<CharacterEvent['kind'], string>> = {
  marker: 'passed',
  'marker begin': 'began',
  'marker end': 'ended',
};

export class MarkerLog {
  #clock = 0;
  #entries: { time: number; text: string }[] = [];

  /** Takes the events of a tick of `dt` seconds. */
  record(events: readonly CharacterEvent[], dt: number): void {
    for (const { kind, name, seconds } of events) {
      const verb = VERBS[kind];
      if (verb) this.#entries.unshift({ time: this.#clock + seconds, text: `"${name}" ${verb}` });
    }
    this.#entries = this.#entries.slice(0, KEPT);
    this.#clock += dt;
  }

  /** Lines in the style of `Character.explain`, the latest first. There are none without markers. */
  lines(): string[] {
    const lines = this.#entries.map(
      ({ time, text }) => `  ${fixed(this.#clock - time, 2)} s ago, ${text}`,
    );
    return lines.length > 0 ? ['Last markers:', ...lines] : [];
  }
}

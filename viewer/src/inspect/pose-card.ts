/** What a pack's match database holds for the pose at the playhead. */
import type { Clip, Database, Delta } from '../../../bindings/js/src/index.ts';
import type { Anatomy } from '../anatomy.ts';
import type { Marks } from '../stage/marks.ts';
import { drawTrajectory, trajectoryOf } from '../trajectory.ts';
import { div, html, note, row, section } from '../ui/dom.ts';
import { length } from '../ui/format.ts';

export class PoseCard {
  readonly element: HTMLElement;
  readonly #body = div('');
  readonly #poses = new Map<Clip, { pose: number; time: number }[]>();
  #shown: number | undefined = -1;

  constructor(
    private readonly database: Database,
    private readonly anatomy: Anatomy,
  ) {
    this.element = section('Match database', this.#body);
    const { poses } = database.report();
    for (let pose = 0; pose < poses; pose++) {
      const source = database.source(pose);
      if (!source || source.mirrored) continue;
      if (!this.#poses.has(source.clip)) this.#poses.set(source.clip, []);
      this.#poses.get(source.clip)?.push({ pose, time: source.time });
    }
  }

  show(clip: Clip, time: number, actor: Delta, marks: Marks): void {
    const pose = this.#poses
      .get(clip)
      ?.reduce((a, b) => (Math.abs(b.time - time) < Math.abs(a.time - time) ? b : a)).pose;
    if (pose !== undefined)
      drawTrajectory(marks, this.anatomy, actor, trajectoryOf(this.database, pose), 'bone');
    if (pose === this.#shown) return;
    this.#shown = pose;
    this.#body.replaceChildren(
      ...(pose === undefined ? [note('This clip is not in it.')] : this.#describe(pose)),
    );
  }

  #describe(pose: number): HTMLElement[] {
    const { database, anatomy } = this;
    const features = database.features().flatMap(({ name }, feature) => {
      const values = database.values(pose, feature).map((value) => length(value, anatomy.height));
      return [row(name), html('code', { class: 'values' }, values.join(' '))];
    });
    const tags = database.tags(pose).join(', ') || 'none';
    return [row('Pose', String(pose)), row('Tags', tags), ...features];
  }
}

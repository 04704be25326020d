/** All that the page shows: a pack, what the command found out about its clips, and a model. */
import { Pack, type Clip, type Skeleton } from '../../bindings/js/src/index.ts';
import { Anatomy } from './anatomy.ts';
import { part, readFacts, requiredPart, type ClipFacts, type Facts } from './facts.ts';
import { loadModel, type Model } from './model.ts';
import { messageOf } from './ui/format.ts';

export interface Entry {
  name: string;
  clip: Clip;
  facts: ClipFacts;
}

export interface Subject extends Omit<Facts, 'clips'> {
  pack: Pack;
  skeleton: Skeleton;
  entries: Entry[];
  anatomy: Anatomy;
  model?: Model;
  /** Why the model is not shown. */
  problem?: string;
}

export async function loadSubject(): Promise<Subject> {
  const { clips, ...facts } = readFacts();
  const pack = Pack.load(requiredPart('pack'));
  const entries = clips.map((each) => {
    const clip = pack.clips[each.clip] as Clip;
    return { name: clip.name || `#${each.animation}`, clip, facts: each };
  });
  const { model, problem } = await modelIfAny();
  // Clips of locomotion come first, since they show best how it stands.
  const telling = entries
    .toSorted((a, b) => Number(b.facts.steers) - Number(a.facts.steers))
    .map((entry) => entry.clip)
    .filter((clip) => !clip.additive);
  const anatomy = new Anatomy(pack.skeleton, telling, model?.top);
  return { ...facts, pack, skeleton: pack.skeleton, entries, anatomy, model, problem };
}

async function modelIfAny(): Promise<Pick<Subject, 'model' | 'problem'>> {
  const glb = part('model');
  try {
    return { model: glb && (await loadModel(glb.buffer)) };
  } catch (error) {
    return { problem: `The model cannot be shown: ${messageOf(error)}` };
  }
}

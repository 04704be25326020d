/** Reads the data that `gait view` embeds in the page: JSON about the clips, and binary parts. */
import type { ExtractOptions, Summary } from '../../bindings/js/src/index.ts';

/** What the analysis of a clip found. A pack records neither slide nor seam. */
export type Findings = Pick<
  Summary,
  'source' | 'reason' | 'notice' | 'stored' | 'pathLength' | 'cycleRotation'
> &
  Partial<Pick<Summary, 'slide' | 'seam'>>;

/** A command line flag's name and its value, which is "" for a switch. */
export type Flag = [string, string];

export interface ClipFacts {
  file: string;
  nameInFile: string;
  /** The index of its animation in the model. */
  animation: number;
  /** The index of its compiled clip in the pack. */
  clip: number;
  /** Whether the Play tab uses this clip at first. */
  steers: boolean;
  summary: Findings;
  flags: Flag[];
  /** The extraction options that the page has no control for. A pack's clips have none. */
  options?: ExtractOptions;
}

export interface Facts {
  file: string;
  clips: ClipFacts[];
  /** Whether the match database is the user's own, and not one that was built for Play. */
  hadDatabase: boolean;
  /** Why there is no match database, or "" if there is one. */
  noDatabase: string;
}

export function part(id: string): Uint8Array<ArrayBuffer> | undefined {
  const element = document.getElementById(id);
  if (!element) return undefined;
  const text = atob(element.textContent);
  const bytes = new Uint8Array(text.length);
  for (let i = 0; i < text.length; i++) bytes[i] = text.charCodeAt(i);
  return bytes;
}

export function requiredPart(id: string): Uint8Array<ArrayBuffer> {
  const bytes = part(id);
  if (!bytes) throw new Error('the page is cut short; write it again with gait view');
  return bytes;
}

export const readFacts = () => JSON.parse(new TextDecoder().decode(requiredPart('facts'))) as Facts;

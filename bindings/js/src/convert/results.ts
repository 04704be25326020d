/** Copies a job's messages, figures and outputs out of C, as plain data that a worker can post. */
import { call, times } from '../native/call.ts';
import type { Enums, Outputs } from '../native/generated.ts';
import { bytesAt, data, textAt } from '../native/memory.ts';
import type { Pointer } from '../native/types.ts';
import { addressesOf, intVariable, pointerField, readStruct } from '../native/values.ts';
import type { NamedBytes } from './memory-files.ts';

type JobPointer = Pointer<'gait_job'>;

/** A notice or an error from a job. */
export interface Message {
  /** A `notice` is worth telling the user. An `error` is in the files, a `misuse` in the options. */
  kind: Enums['gait_message_kind'];
  /** It quotes the inputs, so show it as text. It spells an option as `name`, between backticks. */
  text: string;
  /** The options that the text names. */
  options: string[];
}

/** What a job found out about one foot in one clip. */
export interface FootFigures extends Omit<Outputs['gait_foot_figures'], 'contactCount'> {
  /** The spans of time in which it is on the ground. */
  contacts: Outputs['gait_contact_interval'][];
}

/** What a job found out about one clip. */
export interface ClipFigures extends Omit<Outputs['gait_clip_figures'], 'footCount'> {
  /** What its analysis found. */
  summary: Outputs['gait_summary'];
  /** The names of the nodes that touch the ground. */
  contactNodes: string[];
  /** The figures of each foot. */
  feet: FootFigures[];
}

/** What a job found out about its character and clips. */
export interface Figures extends Omit<
  Outputs['gait_job_figures'],
  'clipCount' | 'configEntryCount'
> {
  /** The figures of each clip that was chosen. */
  clips: ClipFigures[];
}

/** The pointers in a C array of them. */
const pointersAt = (array: number, count: number): number[] =>
  times(array ? count : 0, (i) =>
    data().getUint32(array + i * Uint32Array.BYTES_PER_ELEMENT, true),
  );

function footAt(at: number): FootFigures {
  const { contactCount, ...foot } = readStruct('gait_foot_figures', at);
  const array = pointerField('gait_foot_figures', at, 'contacts');
  const contacts = addressesOf('gait_contact_interval', array, contactCount);
  return { ...foot, contacts: contacts.map((each) => readStruct('gait_contact_interval', each)) };
}

function clipAt(at: number): ClipFigures {
  const { footCount, ...clip } = readStruct('gait_clip_figures', at);
  const summary = readStruct('gait_summary', pointerField('gait_clip_figures', at, 'summary'));
  const names = pointerField('gait_clip_figures', at, 'contactNodes');
  const feet = pointerField('gait_clip_figures', at, 'feet');
  return {
    ...clip,
    summary,
    contactNodes: pointersAt(names, summary.contactCount).map(textAt),
    feet: addressesOf('gait_foot_figures', feet, footCount).map(footAt),
  };
}

export function figuresOf(job: JobPointer): Figures {
  const at = call('gait_job_get_figures', job);
  // eslint-disable-next-line @typescript-eslint/no-unused-vars -- it is named to leave it out
  const { clipCount, configEntryCount, ...figures } = readStruct('gait_job_figures', at);
  const clips = pointersAt(pointerField('gait_job_figures', at, 'clips'), clipCount);
  return { ...figures, clips: clips.map(clipAt) };
}

function messageAt(at: number): Message {
  const { kind, text, mentionCount } = readStruct('gait_message', at);
  const array = pointerField('gait_message', at, 'mentions');
  const mentions = addressesOf('gait_mention', array, mentionCount);
  return { kind, text, options: mentions.map((each) => readStruct('gait_mention', each).option) };
}

export function messagesOf(job: JobPointer): Message[] {
  const messages: Message[] = [];
  for (let at; (at = call('gait_job_message', job, messages.length));) messages.push(messageAt(at));
  return messages;
}

export function outputsOf(job: JobPointer): NamedBytes[] {
  const array = intVariable();
  const count = intVariable();
  call('gait_job_outputs', job, array, count);
  return addressesOf('gait_job_output', array.read(), count.read()).map((at) => {
    const { name, size } = readStruct('gait_job_output', at);
    return { name, bytes: bytesAt(pointerField('gait_job_output', at, 'bytes'), size).slice() };
  });
}

/** The entry point gait-motion/convert: all that the command does, on files in memory. */
export { ConversionError, convert, describeOption } from './job.ts';
export type { Conversion, Job, JobKind, Monitor, OptionDescription } from './job.ts';
export type { OptionValue, Progress } from './job.ts';
export type { NamedBytes } from './memory-files.ts';
export type { ClipFigures, Figures, FootFigures, Message } from './results.ts';
export { Converter, serveConversions } from './worker.ts';

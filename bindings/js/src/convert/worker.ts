/** Runs jobs in a Web Worker, so that a page stays responsive and can cancel them at any moment. */
import type { ErrorCode } from '../native/memory.ts';
import { ConversionError, convert } from './job.ts';
import type { Conversion, Job, Monitor, Progress } from './job.ts';
import type { Figures, Message } from './results.ts';

/** Posting an error would drop its own fields. */
type Reply =
  | { progress: Progress }
  | { conversion: Conversion }
  | { failure: [code: ErrorCode, message: string, messages: Message[], figures: Figures] }
  | { error: unknown };

/** Call this in a worker's script. It does the jobs that a `Converter` sends. */
export function serveConversions(): void {
  function reply(message: Reply, transfer: Transferable[] = []): void {
    postMessage(message, { transfer });
  }
  async function serve(job: Job): Promise<void> {
    try {
      const conversion = await convert(job, {
        onProgress(progress) {
          reply({ progress });
        },
      });
      const buffers = conversion.outputs.map(({ bytes }) => bytes.buffer as ArrayBuffer);
      reply({ conversion }, buffers);
    } catch (error) {
      if (error instanceof ConversionError)
        reply({ failure: [error.code, error.message, error.messages, error.figures] });
      else reply({ error });
    }
  }
  addEventListener('message', ({ data }: MessageEvent<Job>) => void serve(data));
}

/** Sends jobs, one after another, to a worker that calls `serveConversions`. */
export class Converter {
  readonly #startWorker: () => Worker;
  #worker: Worker | undefined;
  #queue: Promise<unknown> = Promise.resolve();
  readonly #disposal = new AbortController();

  /** Cancelling a job ends its worker, so `startWorker` may be called more than once. */
  constructor(startWorker: () => Worker) {
    this.#startWorker = startWorker;
  }

  /** Like the function `convert`. The job's bytes are copied, and stay usable. */
  convert(job: Job, { onProgress, signal }: Monitor = {}): Promise<Conversion> {
    const either = AbortSignal.any([this.#disposal.signal, ...(signal ? [signal] : [])]);
    const result = this.#queue.then(() => this.#send(job, either, onProgress));
    this.#queue = result.catch(() => undefined);
    return result;
  }

  /** Cancels all jobs, and ends the worker. */
  dispose(): void {
    this.#disposal.abort();
    this.#endWorker();
  }

  #endWorker(): void {
    this.#worker?.terminate();
    this.#worker = undefined;
  }

  async #send(job: Job, signal: AbortSignal, onProgress: Monitor['onProgress']) {
    signal.throwIfAborted();
    const worker = (this.#worker ??= this.#startWorker());
    const listeners = new AbortController();
    const untilDone = { signal: listeners.signal };
    const last = new Promise<Exclude<Reply, { progress: Progress }>>((resolve) => {
      const end = (error: unknown) => {
        this.#endWorker();
        resolve({ error });
      };
      function receive({ data }: MessageEvent<Reply>): void {
        if ('progress' in data) onProgress?.(data.progress);
        else resolve(data);
      }
      function onAbort(): void {
        end(signal.reason);
      }
      function onError({ message }: ErrorEvent): void {
        end(new Error(`the worker failed: ${message}`));
      }
      signal.addEventListener('abort', onAbort, untilDone);
      worker.addEventListener('error', onError, untilDone);
      worker.addEventListener('message', receive, untilDone);
      worker.postMessage(job);
    });
    const reply = await last.finally(() => {
      listeners.abort();
    });
    if ('conversion' in reply) return reply.conversion;
    throw 'failure' in reply ? new ConversionError(...reply.failure) : reply.error;
  }
}

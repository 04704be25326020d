/** The worker's script. It is bundled on its own, with the converter's WebAssembly module. */
import { serveConversions } from '../../../bindings/js/src/convert/worker.ts';

serveConversions();

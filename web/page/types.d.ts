/** Filled in by pack.js. */
declare const WORKER_SOURCE: string;
declare const BUILD: string;
declare const CLIENT_SIZE: number;
declare const REHEARSAL_SIZE: number;

declare module "*.br" {
  const bytes: Uint8Array;
  export default bytes;
}

declare module "*.wasm" {
  export { default } from "*.br";
}

declare module "pbem-unpack" {
  export default function start(options: { module_or_path: Uint8Array }): Promise<unknown>;
  export function unpack(packed: Uint8Array, size: number): Uint8Array | undefined;
}

declare module "pbem-web" {
  export default function start(options: { module_or_path?: Uint8Array }): Promise<unknown>;
  export class Program {
    static open(): Program;
    answer(request: Uint8Array): string;
    free(): void;
  }
}

/** Files by their names. In a list of changes, one with no bytes is removed. */
type Files = Map<string, Uint8Array | undefined>;

/** What a request has needed from outside, and been given. */
interface Given {
  /** For a key that is about to be stored. */
  newPassphrase?: string;
  /** The answer to each of its calls to a club, or why there was none. */
  answers: { isOk: boolean; text: string }[];
}

interface Job extends Given {
  request: string;
  /** The whole store, if the worker's copy is out of date. */
  files: Files | null;
  address: string | undefined;
  servedFrom?: string;
  isShared: boolean;
}

interface JobDone {
  answer: string;
  changes: Files;
  caches: Files;
  /** The passphrase, or the call, for want of which the request was dropped. */
  needs: "old" | "new" | { address: string; body: string; seconds: number } | null;
}

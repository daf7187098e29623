/** The compiled worker.ts, which web/build.go puts here. */
declare const WORKER_SCRIPT: string;

/** Go's own script for running a program, which defines the class Go. */
declare module "go-wasm-exec" {}

declare class Go {
  importObject: WebAssembly.Imports;
  run(instance: WebAssembly.Instance): Promise<void>;
}

/** Set by web/worker once it runs. It takes and gives JSON. */
declare function lifesheet(job: string, request: string, host: import("./worker").Host): string | undefined;

interface Uint8ArrayConstructor {
  /** Browsers from before 2025 lack it. */
  fromBase64?(text: string): Uint8Array<ArrayBuffer>;
}

declare module "*.txt" {
  const text: string;
  export default text;
}

interface DataTransferItem {
  /** Only Chrome has it. */
  getAsFileSystemHandle?(): Promise<FileSystemFileHandle | FileSystemDirectoryHandle>;
}

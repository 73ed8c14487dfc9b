// Runs the proof as WebAssembly, where it must come to the same pinned hash: `node run.mjs no_std.wasm`.
import { readFileSync } from "node:fs";

const PAGE = 65536;
let next = 0;
const env = {
  aligned_alloc(align, size) {
    const { memory } = instance.exports;
    const start = Math.ceil((next || memory.buffer.byteLength) / align) * align;
    next = start + size;
    memory.grow(Math.max(0, Math.ceil((next - memory.buffer.byteLength) / PAGE)));
    return start;
  },
  free() {},
  abort() {
    throw new Error("the proof panicked");
  },
};
const { instance } = await WebAssembly.instantiate(readFileSync(process.argv[2]), { env });
const failed = instance.exports.main();
if (failed) throw new Error(`check ${failed} failed as WebAssembly`);

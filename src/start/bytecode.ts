/**
 * Compiling is a third of a short run, so this runs the CommonJS chunks with the bytecode of an earlier run, which is
 * kept beside each as Python keeps its own. Node's compile cache cannot serve: it would change the user's whole process,
 * and it keeps only the top level of a module.
 */
import type { Script } from 'node:vm';

// An import of a built-in module would load every part that the module puts off.
const fs = process.getBuiltinModule('node:fs');
const { createRequire } = process.getBuiltinModule('node:module');
const { join } = process.getBuiltinModule('node:path');
const { cachedDataVersionTag } = process.getBuiltinModule('node:v8');
const vm = process.getBuiltinModule('node:vm');
const { crc32 } = process.getBuiltinModule('node:zlib');

/** A test runner may end its processes with a signal, so bytecode is kept after this long too. */
const KEEP_AFTER_MILLIS = 1000;
/** A file of bytecode ends with its checksum, since V8 checks none and crashes on damaged bytecode. */
const CHECKSUM_BYTES = 4;
const WRAPPER_START = Buffer.from('(function (module, exports, require, __filename) {');
const WRAPPER_END = Buffer.from('\n})');

/** Modules that the engine names but a short run seldom calls. Each is loaded when it is first read. */
const SELDOM_USED = ['node:net', 'node:worker_threads', 'node:stream/consumers', 'node:stream/promises'];

const folder = join(import.meta.dirname, '../cjs');
const requireOther = createRequire(`${folder}/index.js`);
const chunks = new Map<string, { exports: unknown }>();
/** The scripts that had no usable bytecode, by the file that is to hold it. */
const uncompiled = new Map<string, Script>();

/** Gives the exports of a file of the CommonJS build. */
export function runEntry(file: string): unknown {
  return requireChunk(`./${file}`);
}

function requireChunk(name: string): unknown {
  if (SELDOM_USED.includes(name)) return new Proxy({}, { get: (_, key) => requireOther(name)[key] });
  if (!name.startsWith('.')) return requireOther(name);
  let chunk = chunks.get(name);
  if (!chunk) {
    chunk = { exports: {} };
    chunks.set(name, chunk);
    try {
      const filename = join(folder, name);
      compile(filename).runInThisContext()(chunk, chunk.exports, requireChunk, filename);
    } catch (error) {
      // The cause may pass, as a lack of file descriptors does, so the next use tries again.
      chunks.delete(name);
      throw error;
    }
  }
  return chunk.exports;
}

function compile(filename: string): Script {
  const source = fs.readFileSync(filename);
  // V8 refuses the bytecode of another version or other flags, but takes that of any source of the same length.
  const bytecodeFile = `${filename}.${crc32(source)}-${process.version}-${cachedDataVersionTag()}.bytecode`;
  const cachedData = readBytecode(bytecodeFile);
  // Joined as bytes, since V8 would copy joined strings again.
  const wrapped = Buffer.concat([WRAPPER_START, source, WRAPPER_END]).toString();
  const script = new vm.Script(wrapped, { filename, cachedData });
  if (cachedData && !script.cachedDataRejected) return script;
  if (uncompiled.size === 0) {
    process.once('exit', keepBytecode);
    setTimeout(keepBytecode, KEEP_AFTER_MILLIS).unref();
  }
  uncompiled.set(bytecodeFile, script);
  return script;
}

function readBytecode(file: string): Buffer | undefined {
  try {
    const contents = fs.readFileSync(file);
    const bytecode = contents.subarray(0, -CHECKSUM_BYTES);
    return crc32(bytecode) === contents.readUInt32LE(bytecode.length) ? bytecode : undefined;
  } catch {
    // It is missing, cut short, or for another user's eyes only.
    return undefined;
  }
}

function writeBytecode(file: string, bytecode: Buffer): void {
  const checksum = Buffer.alloc(CHECKSUM_BYTES);
  checksum.writeUInt32LE(crc32(bytecode));
  const draft = `${file}.${Math.random()}`;
  try {
    fs.writeFileSync(draft, Buffer.concat([bytecode, checksum]), { flag: 'wx' });
    fs.renameSync(draft, file);
  } finally {
    fs.rmSync(draft, { force: true });
  }
}

function keepBytecode(): void {
  for (const [file, script] of uncompiled) {
    try {
      fs.accessSync(folder, fs.constants.W_OK);
      writeBytecode(file, script.createCachedData());
    } catch {
      // A package that cannot be written to only starts more slowly.
    }
  }
}

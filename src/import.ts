/**
 * What `import 'mini-druid'` loads in Node. Compiling is a third of a short run, so this runs the CommonJS bundle with
 * the bytecode of an earlier run, which is kept beside the bundle as Python keeps its own. Node's compile cache cannot
 * serve: it would change the user's whole process, and it keeps only the top level of a module.
 */
import type { Script } from 'node:vm';
import type * as Library from './index.js';

// An import of a built-in module would load every part that the module puts off.
const fs = process.getBuiltinModule('node:fs');
const { createRequire } = process.getBuiltinModule('node:module');
const { cachedDataVersionTag } = process.getBuiltinModule('node:v8');
const vm = process.getBuiltinModule('node:vm');
const { crc32 } = process.getBuiltinModule('node:zlib');

/** A test runner may end its processes with a signal, so the bytecode does not wait for an exit. */
const KEEP_AFTER_MILLIS = 1000;

const bundle = `${import.meta.dirname}/cjs/index.js`;
const requireBesideBundle = createRequire(bundle);

function loadLibrary(): typeof Library {
  const source = fs.readFileSync(bundle);
  // V8 refuses the bytecode of another version or other flags, but takes that of any source of the same length.
  const bytecodeFile = `${bundle}.${crc32(source)}-${process.version}-${cachedDataVersionTag()}.bytecode`;
  const cachedData = fs.existsSync(bytecodeFile) ? fs.readFileSync(bytecodeFile) : undefined;
  // With no hope of bytecode, the ES modules start sooner, since they are split up.
  if (!cachedData && !isWritable(`${import.meta.dirname}/cjs`)) return requireBesideBundle('../esm/index.js');

  const script = new vm.Script(`(function (module, require) {${source}\n})`, { filename: bundle, cachedData });
  if (!cachedData) {
    const keep = () => keepBytecode(script, bytecodeFile);
    setTimeout(keep, KEEP_AFTER_MILLIS).unref();
    process.once('exit', keep);
  }
  const loaded = { exports: {} as typeof Library };
  script.runInThisContext()(loaded, requireBesideBundle);
  return loaded.exports;
}

function isWritable(folder: string): boolean {
  try {
    fs.accessSync(folder, fs.constants.W_OK);
    return true;
  } catch {
    return false;
  }
}

function keepBytecode(script: Script, file: string): void {
  const draft = `${file}.${Math.random()}`;
  try {
    fs.writeFileSync(draft, script.createCachedData(), { flag: 'wx', flush: true });
    fs.renameSync(draft, file);
  } catch {
    // A full disk only makes the next start slower.
  }
}

export const { MiniDruid, DruidError, IngestError } = loadLibrary();

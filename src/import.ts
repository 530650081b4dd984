/**
 * What `import 'mini-druid'` loads in Node. Compiling is a third of a short run, so this runs the CommonJS chunks with
 * the bytecode of an earlier run, which is kept beside each as Python keeps its own. Node's compile cache cannot serve:
 * it would change the user's whole process, and it keeps only the top level of a module.
 */
import type { Script } from 'node:vm';
import type * as Library from './index.js';

// An import of a built-in module would load every part that the module puts off.
const fs = process.getBuiltinModule('node:fs');
const { createRequire } = process.getBuiltinModule('node:module');
const { cachedDataVersionTag } = process.getBuiltinModule('node:v8');
const vm = process.getBuiltinModule('node:vm');
const { crc32 } = process.getBuiltinModule('node:zlib');

/** A test runner may end its processes with a signal, so bytecode is kept after this long too. */
const KEEP_AFTER_MILLIS = 1000;

const folder = `${import.meta.dirname}/cjs`;
const requireOther = createRequire(`${folder}/index.js`);
const chunks = new Map<string, { exports: unknown }>();
/** The scripts that had no bytecode, by the file that is to hold it. */
const uncompiled = new Map<string, Script>();

function requireChunk(name: string): unknown {
  if (!name.startsWith('./')) return requireOther(name);
  let chunk = chunks.get(name);
  if (!chunk) {
    chunk = { exports: {} };
    chunks.set(name, chunk);
    compile(folder + name.slice(1)).runInThisContext()(chunk, chunk.exports, requireChunk);
  }
  return chunk.exports;
}

function compile(filename: string): Script {
  const source = fs.readFileSync(filename);
  // V8 refuses the bytecode of another version or other flags, but takes that of any source of the same length.
  const bytecodeFile = `${filename}.${crc32(source)}-${process.version}-${cachedDataVersionTag()}.bytecode`;
  const cachedData = fs.existsSync(bytecodeFile) ? fs.readFileSync(bytecodeFile) : undefined;
  const script = new vm.Script(`(function (module, exports, require) {${source}\n})`, { filename, cachedData });
  if (cachedData) return script;
  if (uncompiled.size === 0) {
    process.once('exit', keepBytecode);
    setTimeout(keepBytecode, KEEP_AFTER_MILLIS).unref();
  }
  uncompiled.set(bytecodeFile, script);
  return script;
}

function keepBytecode(): void {
  for (const [file, script] of uncompiled) {
    const draft = `${file}.${Math.random()}`;
    try {
      fs.accessSync(folder, fs.constants.W_OK);
      fs.writeFileSync(draft, script.createCachedData(), { flag: 'wx', flush: true });
      fs.renameSync(draft, file);
    } catch {
      // A package that cannot be written to only starts more slowly.
    }
  }
}

export const { MiniDruid, DruidError, IngestError } = requireChunk('./index.js') as typeof Library;

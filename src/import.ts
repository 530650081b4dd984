/**
 * What `import 'mini-druid'` loads in Node. Compiling is a third of a short run, so this runs the CommonJS bundle with
 * the bytecode of an earlier run, which is kept beside the bundle as Python keeps its own. Node's compile cache cannot
 * serve: it would change the user's whole process, and it keeps only the top level of a module.
 */
import type * as Library from './index.js';

// An import of a built-in module would load every part that the module puts off.
const fs = process.getBuiltinModule('node:fs');
const { createRequire } = process.getBuiltinModule('node:module');
const { Script } = process.getBuiltinModule('node:vm');
const { crc32 } = process.getBuiltinModule('node:zlib');

const bundle = `${import.meta.dirname}/cjs/index.js`;
const source = fs.readFileSync(bundle);
// V8 refuses the bytecode of another V8, but takes that of any source of the same length.
const bytecodeFile = `${bundle}.${crc32(source)}-${process.version}-${process.platform}-${process.arch}.bytecode`;
const cachedData = fs.existsSync(bytecodeFile) ? fs.readFileSync(bytecodeFile) : undefined;
const script = new Script(`(function (module, require) {${source}\n})`, { filename: bundle, cachedData });

function keepBytecode(): void {
  const draft = `${bytecodeFile}.${process.pid}`;
  try {
    const file = fs.openSync(draft, 'wx');
    fs.writeFileSync(file, script.createCachedData());
    fs.closeSync(file);
    fs.renameSync(draft, bytecodeFile);
  } catch {
    // The package is read-only, which only makes each start slower.
  }
}

if (!cachedData) process.once('exit', keepBytecode);

const loaded = { exports: {} as typeof Library };
script.runInThisContext()(loaded, createRequire(bundle));

export const { MiniDruid, DruidError, IngestError } = loaded.exports;

/**
 * `npm run fuzz -- [--count N] [--seed S] [--from N] [FUZZER[=COUNT]]...`
 *
 * The inputs are read in a child process, so that a crash or a hang is reported with its input, and the run goes on.
 */
import { fork } from 'node:child_process';
import { once } from 'node:events';
import { writeSync } from 'node:fs';
import { createInterface } from 'node:readline';
import { setImmediate as nextTurn } from 'node:timers/promises';
import { parseArgs } from 'node:util';
import { FUZZERS } from './fuzzers.js';
import { inputOf, openBench, outcomeOf, showInput } from './run.js';

const HANG_MILLIS = 120_000;
const HEAP_MEGABYTES = 1024;
const OUTCOMES = 3;

const { values: flags, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    count: { type: 'string', default: '10000' },
    seed: { type: 'string', default: '1' },
    from: { type: 'string', default: '0' },
    child: { type: 'boolean' },
  },
});

/** Writes a line for each input, at once, since the next may never give the event loop a turn. */
async function readInputs(name: string, from: number, count: number): Promise<void> {
  await using bench = await openBench();
  for (let index = from; index < from + count; index++) {
    const input = inputOf(FUZZERS[name], flags.seed, index);
    const outcome = await outcomeOf(FUZZERS[name], bench, input).catch((error) => error?.stack ?? String(error));
    // A promise that was rejected with nobody waiting ends the process in the next turn.
    await nextTurn();
    writeSync(OUTCOMES, `${JSON.stringify(outcome)}\n`);
  }
}

async function fuzz(name: string, count: number) {
  const tally = { accepted: 0, refused: 0, faults: 0 };
  const end = Number(flags.from) + count;
  const seen = new Set<string>();
  let index = Number(flags.from);
  const record = (outcome: string) => {
    const isFault = outcome !== 'accepted' && outcome !== 'refused';
    tally[isFault ? 'faults' : outcome]++;
    // One fault is often met many times, always at the same line.
    const place = /\n +at .*\/src\/.*/.exec(outcome)?.[0] ?? index;
    if (isFault && !seen.has(place)) {
      seen.add(place);
      console.log(`${name} --from ${index}: ${outcome}\n${showInput(inputOf(FUZZERS[name], flags.seed, index))}\n`);
    }
    index++;
  };
  while (index < end) {
    const args = ['--child', `--seed=${flags.seed}`, `--from=${index}`, `${name}=${end - index}`];
    const execArgv = [...process.execArgv, `--max-old-space-size=${HEAP_MEGABYTES}`];
    const child = fork(import.meta.filename, args, {
      execArgv,
      stdio: ['ignore', 'inherit', 'inherit', 'pipe', 'ipc'],
    });
    const exit = once(child, 'exit');
    const watchdog = setTimeout(() => child.kill('SIGKILL'), HANG_MILLIS);
    for await (const line of createInterface(child.stdio[OUTCOMES])) {
      record(JSON.parse(line));
      watchdog.refresh();
    }
    const [code, signal] = await exit;
    clearTimeout(watchdog);
    if (code !== 0 || index < end) record(child.killed ? 'a hang' : `a crash (${signal ?? code})`);
  }
  return tally;
}

for (const argument of positionals.length > 0 ? positionals : Object.keys(FUZZERS)) {
  const [name, count = flags.count] = argument.split('=');
  if (!Object.hasOwn(FUZZERS, name)) throw new Error(`There is no fuzzer ${name}; use ${Object.keys(FUZZERS)}`);
  if (flags.child) await readInputs(name, Number(flags.from), Number(count));
  else {
    const started = performance.now();
    const tally = await fuzz(name, Number(count));
    console.log(name, tally, `${Math.round((performance.now() - started) / 1000)} s`);
    if (tally.faults > 0) process.exitCode = 1;
  }
}

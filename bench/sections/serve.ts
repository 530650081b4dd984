/** `mini-druid serve` beside the real Druid of test/reference: how soon each answers `SELECT 1`, and in how much memory. */
import { type ChildProcess, execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { env } from '../engines/processes.js';
import { dataPath, emptyFolder } from '../files.js';
import { median } from '../measure.js';
import type { Options } from '../options.js';
import type { Measurement, Series } from '../report.js';

const ROOT = join(import.meta.dirname, '../..');
/** Apart from the ports of `npm run druid`, which may be running. */
const DRUID_PORT = 18_988;

interface Start {
  millis: number;
  megabytes: number;
}

type Round = Record<'subject' | 'peer', Start>;

export function serveSection(options: Options): Series[] {
  let rounds: Promise<Round[]> | undefined;
  async function* medianOf(name: string, figure: keyof Start): AsyncGenerator<Measurement> {
    rounds ??= runRounds(options.rounds ?? 3);
    const taken = await rounds;
    const middle = (side: keyof Round) => median(taken.map((round) => round[side][figure]));
    yield { name, outcome: { kind: 'timed', millis: { subject: middle('subject'), peer: middle('peer') } } };
  }
  const sides: Series['sides'] = ['mini-druid', 'Druid'];
  return [
    { title: 'Starting a server', sides, measurements: medianOf('From launch to a first answer', 'millis') },
    { title: 'Its memory', sides, unit: 'MB', measurements: medianOf('Resident, with no data', 'megabytes') },
  ];
}

async function runRounds(count: number): Promise<Round[]> {
  const rounds: Round[] = [];
  // Node loads its HTTP client on first use, which is no part of a server's time.
  await fetch('data:,');
  while (rounds.length < count) rounds.push({ subject: await startMiniDruid(), peer: await startDruid() });
  return rounds;
}

function startMiniDruid(): Promise<Start> {
  const args = ['dist/esm/cli.js', 'serve', '--port', '0', '--data', emptyFolder(dataPath('scratch', 'serve'))];
  const launchedAt = performance.now();
  return onceReady(args, /is ready at (\S+)/, async ([, url], { pid }) => {
    const answer = await (await fetch(`${url}/druid/v2/sql`, { method: 'POST', body: 'SELECT 1 AS n' })).text();
    const millis = performance.now() - launchedAt;
    if (answer.trim() !== '[{"n":1}]') throw new Error(`mini-druid answered ${answer}`);
    return { millis, megabytes: residentMegabytes((each) => each.pid === pid) };
  });
}

/** Only the JVMs count, and not the script that fetches their jars, launches them and asks them. */
function startDruid(): Promise<Start> {
  const args = ['--import', 'tsx', 'test/reference/start.ts', '--port', String(DRUID_PORT)];
  return onceReady(args, /is ready at \S+ after (\d+) ms/, async ([, millis], { pid }) => ({
    millis: Number(millis),
    megabytes: residentMegabytes(({ parent, command }) => parent === pid && command.endsWith('java')),
  }));
}

/** Runs Node with `args`, measures it when it prints a line that matches, and stops it. */
async function onceReady(
  args: string[],
  readyLine: RegExp,
  measure: (match: string[], child: ChildProcess) => Promise<Start>,
): Promise<Start> {
  const child = spawn(process.execPath, args, { cwd: ROOT, env });
  const errors = child.stderr.toArray();
  const exited = once(child, 'exit');
  try {
    for await (const line of createInterface(child.stdout)) {
      const match = readyLine.exec(line);
      if (match) return await measure(match, child);
    }
    throw new Error(`${args.join(' ')} stopped before it was ready:\n${(await errors).join('')}`);
  } finally {
    child.kill();
    await exited;
  }
}

function residentMegabytes(counts: (process: { pid: number; parent: number; command: string }) => boolean): number {
  const listing = execFileSync('ps', ['-A', '-o', 'pid=,ppid=,rss=,comm='], { encoding: 'utf8' });
  let kilobytes = 0;
  for (const line of listing.trim().split('\n')) {
    const [pid, parent, resident, command] = line.trim().split(/\s+/);
    if (counts({ pid: Number(pid), parent: Number(parent), command })) kilobytes += Number(resident);
  }
  return kilobytes / 1024;
}

/** `mini-druid serve` beside the real Druid of test/reference: how soon each answers `SELECT 1`, and in how much memory. */
import { type ChildProcess, execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { median } from '../../src/cli/bench/timing.js';
import { env } from '../engines/processes.js';
import { scratchFolder } from '../files.js';
import type { Options } from '../options.js';
import type { Report } from '../report.js';
import { SUBJECT } from '../trials.js';

const ROOT = join(import.meta.dirname, '../..');
/** Apart from the ports of `npm run druid`, which may be running. */
const DRUID_PORT = 18_988;

interface Start {
  millis: number;
  megabytes: number;
}

export async function serveSection({ prepare, rounds = 3 }: Options, report: Report): Promise<void> {
  if (prepare) return;
  // Node loads its HTTP client on first use, which is no part of a server's time.
  await fetch('data:,');
  const ours: Start[] = [];
  const theirs: Start[] = [];
  while (ours.length < rounds) {
    ours.push(await startMiniDruid());
    theirs.push(await startDruid());
  }
  const medians = (name: string, figure: keyof Start) => {
    const middle = (starts: Start[]) => median(starts.map((start) => start[figure]));
    return [{ name, figures: { [SUBJECT]: middle(ours), Druid: middle(theirs) } }];
  };
  const sides = { subject: SUBJECT, peers: ['Druid'] };
  await report.add({ title: 'Starting a server', unit: 'ms', ...sides }, medians('To a first answer', 'millis'));
  await report.add({ title: "A server's memory", unit: 'MB', ...sides }, medians('With no data', 'megabytes'));
}

function startMiniDruid(): Promise<Start> {
  const args = ['dist/esm/cli.js', 'serve', '--port', '0', '--data', scratchFolder('serve')];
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

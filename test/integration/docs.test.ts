/** Runs the examples of each page in order, as a reader would, beside a server that stands in for every host. */
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { chmodSync, cpSync, mkdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { delimiter, dirname, join } from 'node:path';
import { createInterface } from 'node:readline';
import { expect, onTestFinished, test, vi } from 'vitest';
import { inlineSpec, jsonLines, taskSpec, temporaryFolder } from '../database/support.js';
import { blocksOf, PAGES } from '../docs/pages.js';
import { MANIFEST } from '../package/support.js';
import { ROOT, run } from './programs.js';

const CLI = join(ROOT, MANIFEST.bin['mini-druid']);
const readJson = (path) => JSON.parse(readFileSync(join(ROOT, path), 'utf8'));

/** The package's and the indexer's tests cover most of these. Docker needs an engine. */
const NOT_RUN = /^(npm|docker|test\/integration|REAL_DRUID_URL|node bench)|--publish metadata\.json/;
/** test/testing runs the first, and the rest are for the project's developers. */
const OTHER_PAGES = ['docs/testing.md', 'docs/clients.md', 'docs/performance.md', 'test/reference/README.md'];

const EDITS = ['Oak', 'Oak', 'Elm'].map((page, at) => ({ time: `2024-03-0${at + 1}T01:00:00Z`, page, added: 10 }));
const EDITS_SPEC = inlineSpec(EDITS);

/** What the pages suppose that the reader has. */
const FILES = {
  'edits.json': EDITS_SPEC,
  'by-hour.json': inlineSpec(EDITS, 'edits_by_hour'),
  'spec.json': taskSpec({ type: 's3', uris: ['s3://logs/app/a.json'] }, 'logs'),
  'fixtures/a.json': jsonLines(EDITS),
  'sales.csv': 'date,city,zip,price\n2024-03-01,Bern,3000,1.5\n',
  'april.csv': 'date,city,zip,price\n2024-04-01,Chur,7000,2.5\n',
  'sales.json': '{"time": "2024-03-01", "region": "north", "amount": 4.5}\n',
  'queries/pages.sql': 'SELECT page, SUM(added) FROM edits GROUP BY 1',
  'wikiticker-index.json': { ...readJson('data/edits-index.json'), id: 'TASK_ID' },
  'wiki-top-pages.json': readJson('data/queries/top-pages.json'),
};

/** What each page's examples print, in part. `program` wraps those that are code and not whole. */
const EXAMPLES = {
  'README.md': { prints: [/orders\n/, "[ { page: 'Oak', added: 42 } ]"] },
  'docs/cli.md': { prints: ['sample-edits', /"edits":\d+/] },
  'docs/cluster.md': {
    prints: ['Wrote 3 segments', 'Read 1 row for edits', /(\[ \{ page: 'Oak', n: 2 \}.*\n){2}/],
    program: ([here, there]) => `const spec = ${JSON.stringify(EDITS_SPEC)};
      ${here} console.log(await topPages(druid));
      { ${there} console.log(await topPages(druid)); }`,
  },
  'docs/http.md': { prints: [/"edits" ?: ?\d+/, /\[\{"EXPR\$0":[1-9]/, '"name":"zip","type":"string"'] },
  'docs/ingestion.md': { prints: ['"status":"SUCCESS"', 'logs'] },
  'docs/library.md': {
    prints: [`[{"page":"Oak","edits":1}] [{"page":"Oak","edits":1}] 1`],
    program: (blocks) => `const saved = [], save = (events) => saved.push(...events);
      ${blocks.join('')}
      console.log(JSON.stringify(result), JSON.stringify(rows), String(saved.length));`,
  },
  'docs/loading.md': {
    prints: ['Oak'],
    program: ([block]) => `const druid = await (await import('mini-druid')).MiniDruid.open();
      ${block}
      console.log(await druid.sql('SELECT page FROM visits'));`,
  },
  'docs/management.md': { prints: ['"numChangedSegments":1', '"status":"SUCCESS"'] },
  'docs/reliability.md': { prints: ['is sound'] },
  'docs/sql-ingestion.md': { prints: ['sales'] },
  'docs/timing.md': { prints: ['median ms', 'do not predict'] },
  'docs/tutorials.md': { prints: ['"status":"SUCCESS"', /"edits" ?: ?\d+/] },
};

test('no page with examples is left out', () => {
  const withExamples = PAGES.filter((page) => blocksOf(page).length > 0 && !page.startsWith('examples/'));
  expect(withExamples.sort()).toEqual([...Object.keys(EXAMPLES), ...OTHER_PAGES].sort());
});

test.each(Object.entries(EXAMPLES))('%s', async (page, { prints, program = (blocks) => blocks.join('') }) => {
  const reader = await Reader.start();
  const blocks = blocksOf(page);
  for (const { language, code } of blocks) {
    if (language === 'sh') await reader.runCommands(code);
    else if (language === 'sql') await reader.run([process.execPath, CLI, 'sql', code]);
    else if (language === 'json') await reader.send(JSON.parse(code));
    else expect(language).toMatch(/^[jt]s$/);
  }
  const code = blocks.filter(({ language }) => /^[jt]s$/.test(language)).map(({ code }) => code);
  if (code.length > 0) await reader.runProgram(program(code));
  for (const wanted of prints) expect(reader.output).toMatch(wanted);
});

class Reader {
  output = '';
  readonly folder = temporaryFolder();
  url = '';

  static async start() {
    const reader = new Reader();
    const commands = {
      'bin/mini-druid': `#!/bin/sh\nexec '${process.execPath}' '${CLI}' "$@"\n`,
      'bin/npx': '#!/bin/sh\nexec "$@"\n',
      '.curlrc': 'silent\nshow-error\nfail-with-body\n',
    };
    for (const [name, contents] of Object.entries({ ...FILES, ...commands })) reader.write(name, contents);
    cpSync(join(ROOT, 'data'), join(reader.folder, 'data'), { recursive: true });
    mkdirSync(join(reader.folder, 'node_modules'));
    symlinkSync(ROOT, join(reader.folder, 'node_modules/mini-druid'));
    reader.url = await reader.serve('--memory', '--load', 'edits.json');
    await reader.runCommands('mini-druid ingest edits.json\nmini-druid ingest by-hour.json');
    reader.output = '';
    return reader;
  }

  write(name, contents) {
    const path = join(this.folder, name);
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(path, typeof contents === 'string' ? contents : JSON.stringify(contents));
    chmodSync(path, 0o755);
  }

  async serve(...flags) {
    const server = spawn(process.execPath, [CLI, 'serve', '--port', '0', ...flags], { cwd: this.folder });
    const exited = once(server, 'exit');
    const stop = async () => void (server.kill() && (await exited));
    onTestFinished(stop);
    const [line] = await once(createInterface(server.stdout), 'line');
    // One that has the data folder would be in the way of the commands after it.
    if (flags.length === 0) await stop();
    return /ready at (\S+)/.exec(line)[1];
  }

  /** Fills in what a page leaves to the reader. */
  filledIn(code) {
    return code
      .replace(/localhost:\d+/g, new URL(this.url).host)
      .replace(/https:\/\/druid\.example\.com(:\d+)?|\bURL\b/g, this.url)
      .replace(/ \[--[^\]]*\](\.\.\.)?/g, '')
      .replace(/\bDIR\b/g, () => crypto.randomUUID())
      .replaceAll('DATASOURCE', 'edits');
  }

  async run(command) {
    const PATH = join(this.folder, 'bin') + delimiter + process.env.PATH;
    this.output += await run(command, this.folder, { PATH, CURL_HOME: this.folder });
    await vi.waitUntil(async () => (await this.tasks()).every(({ status }) => status !== 'RUNNING'), 60_000);
    const tasks = await this.tasks();
    expect(tasks.filter(({ status }) => status !== 'SUCCESS')).toEqual([]);
    return tasks;
  }

  async tasks() {
    return (await fetch(`${this.url}/druid/indexer/v1/tasks`)).json();
  }

  async runCommands(code) {
    const lines = code.replaceAll('\\\n', '').trim().split('\n');
    const variables = lines.filter((line) => /^\w+=\S+$/.test(line));
    for (const line of lines.filter((each) => !NOT_RUN.test(each) && !variables.includes(each))) {
      if (/^mini-druid serve\b/.test(line)) await this.serve();
      else await this.run(['sh', '-c', this.filledIn([...variables, line].join('\n'))]);
    }
  }

  async runProgram(code) {
    this.write('program.mts', this.filledIn(code));
    await this.run([process.execPath, 'program.mts']);
  }

  /** A list is retention rules. The `ioConfig` of the standalone indexer is in its own test. */
  async send(json) {
    if (json.type === 'hadoop') return;
    const isSource = json.type === 'druid';
    this.write('body.json', isSource ? taskSpec(json, 'copy') : json);
    const path = Array.isArray(json) ? 'coordinator/v1/rules/another' : 'indexer/v1/task';
    const curl = ['curl', '-H', 'Content-Type: application/json', '-d', '@body.json', `${this.url}/druid/${path}`];
    const tasks = await this.run(curl);
    this.output += JSON.stringify(tasks);
  }
}

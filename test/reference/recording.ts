/**
 * A file of Druid's answers, with the data that they are about. Each line is a keyword and its text:
 *
 *     druid 33.0.0
 *     lookups {}
 *     gaps [7]
 *     task {"type":"index_parallel", ...}
 *     query {"queryType":"timeBoundary", ...}
 *     answer 200 [{"timestamp": ...}]
 */
import { readFileSync, writeFileSync } from 'node:fs';
import type { Reply } from './client.js';
import type { Fixture } from './system.js';

export const RECORDINGS = new URL('../recorded/', import.meta.url);

export interface Recording {
  druidVersion: string;
  fixture: Fixture;
  cases: { query: string; reply: Reply }[];
  /** The places among `cases` of the answers that mini-druid does not give yet. */
  gaps: number[];
}

export function writeRecording(file: string, { druidVersion, fixture, cases, gaps }: Recording): void {
  const lines = [
    `druid ${druidVersion}`,
    `lookups ${JSON.stringify(fixture.lookups)}`,
    `gaps ${JSON.stringify(gaps)}`,
    ...fixture.tasks.map((task) => `task ${task}`),
    ...cases.flatMap(({ query, reply }) => [`query ${query}`, `answer ${reply.status} ${reply.text}`]),
  ];
  writeFileSync(new URL(file, RECORDINGS), `${lines.join('\n')}\n`);
}

export function readRecording(file: string): Recording {
  const lines = readFileSync(new URL(file, RECORDINGS), 'utf8').split(/\r?\n/);
  const texts = (keyword: string) =>
    lines.filter((line) => line.startsWith(`${keyword} `)).map((line) => line.slice(keyword.length + 1));
  const replies = texts('answer').map((text) => ({ status: Number(text.slice(0, 3)), text: text.slice(4) }));
  return {
    druidVersion: texts('druid')[0],
    fixture: { tasks: texts('task'), lookups: JSON.parse(texts('lookups')[0]) },
    gaps: JSON.parse(texts('gaps')[0]),
    cases: texts('query').map((query, at) => ({ query, reply: replies[at] })),
  };
}

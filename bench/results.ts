/** The file of results, which gathers the tables of several runs, and the chart that is drawn from it. */
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { drawChart } from '../src/cli/bench/chart.js';
import { sidesOf, type Table } from './report.js';

export interface Result extends Table {
  /** The processor, the threads and the versions. */
  setting: string;
}

export function readResults(file: string): Result[] {
  return existsSync(file) ? JSON.parse(readFileSync(file, 'utf8')) : [];
}

/** Takes the place of an earlier table with the same title. */
export function saveResult(file: string, result: Result): void {
  const byTitle = new Map([...readResults(file), result].map((each) => [each.title, each]));
  writeFileSync(file, `${JSON.stringify([...byTitle.values()], null, 2)}\n`);
}

export function saveChart(file: string, result: Result): void {
  const sides = sidesOf(result);
  const lines = result.measurements.map(({ name, figures }) => ({ name, figures: sides.map((side) => figures[side]) }));
  writeFileSync(file, drawChart({ title: result.title, caption: result.setting, unit: result.unit, sides, lines }));
}

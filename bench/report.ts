/** Prints measurements as Markdown tables, a line at a time. A ratio above 1 means that mini-druid is ahead. */
import { formatFigure, geometricMean } from '../src/cli/bench/timing.js';
import type { Outcome } from './measure.js';

export interface Measurement extends Outcome {
  name: string;
}

export interface Heading {
  title: string;
  unit: string;
  subject: string;
  /** The engines to beat. */
  peers: string[];
  /** Other ways of running mini-druid. */
  variants?: string[];
  isMoreBetter?: boolean;
}

export interface Table extends Heading {
  measurements: Measurement[];
}

const NAME_WIDTH = 46;
const NUMBER_WIDTH = 11;
const BEST_PEER = 'the best peer';

export const formatCount = (count: number) => count.toLocaleString('en-US');

export class Report {
  readonly tables: Table[] = [];

  constructor(private readonly onTable: (table: Table) => void = () => {}) {}

  /** The measurements are taken as they are read. */
  async add(heading: Heading, measurements: AsyncIterable<Measurement> | Iterable<Measurement>): Promise<Table> {
    const table: Table = { ...heading, measurements: [] };
    for await (const measurement of measurements) {
      if (table.measurements.push(measurement) === 1) printHeading(table);
      printMeasurement(table, measurement);
    }
    if (table.measurements.length > 0) {
      printSummary(table);
      this.tables.push(table);
      this.onTable(table);
    }
    return table;
  }

  printWins(): void {
    const wins = this.tables.flatMap((table) => {
      const lost = ratiosTo(BEST_PEER, table).filter(({ ratio }) => ratio < 1);
      return lost.map(({ measurement }) => {
        const winners = table.peers.flatMap((peer) => {
          const ratio = ratioTo(peer, table, measurement) ?? 1;
          return ratio < 1 ? `${formatFigure(ratio)} against ${peer}` : [];
        });
        return `- ${table.title}: ${measurement.name}: ${winners.join(', ')}`;
      });
    });
    if (this.tables.length > 0) console.log(`\n## Where a peer wins\n\n${wins.join('\n') || 'Nowhere.'}`);
  }
}

export const sidesOf = ({ subject, peers, variants = [] }: Heading) => [subject, ...peers, ...variants];

function ratioTo(side: string, heading: Heading, measurement: Measurement): number | undefined {
  if (side === BEST_PEER) {
    const ratios = heading.peers.flatMap((peer) => ratioTo(peer, heading, measurement) ?? []);
    return ratios.length > 0 ? Math.min(...ratios) : undefined;
  }
  const { [heading.subject]: ours, [side]: theirs } = measurement.figures;
  if (ours === undefined || theirs === undefined) return undefined;
  return heading.isMoreBetter ? ours / theirs : theirs / ours;
}

/** The worst comes first. */
function ratiosTo(side: string, table: Table): { measurement: Measurement; ratio: number }[] {
  const ratios = table.measurements.flatMap((measurement) => {
    const ratio = ratioTo(side, table, measurement);
    return ratio === undefined ? [] : { measurement, ratio };
  });
  return ratios.sort((a, b) => a.ratio - b.ratio);
}

/** What a line's ratio is taken against. */
const rivalOf = (heading: Heading) => (heading.peers.length > 1 ? BEST_PEER : sidesOf(heading)[1]);

function printLine(name: string, cells: string[]): void {
  console.log(`| ${[name.padEnd(NAME_WIDTH), ...cells.map((cell) => cell.padStart(NUMBER_WIDTH))].join(' | ')} |`);
}

function printHeading(heading: Heading): void {
  const columns = [...sidesOf(heading), 'Ratio'];
  console.log(`\n## ${heading.title}\n\nIn ${heading.unit}. The ratio is against ${rivalOf(heading)}.\n`);
  printLine('', columns);
  printLine('-'.repeat(NAME_WIDTH), Array(columns.length).fill(':'.padStart(NUMBER_WIDTH, '-')));
}

function printMeasurement(heading: Heading, measurement: Measurement): void {
  const { name, figures, failures } = measurement;
  const format = (figure?: number) => (figure === undefined ? '' : formatFigure(figure));
  const cells = sidesOf(heading).map((side) => failures?.[side]?.kind ?? format(figures[side]));
  printLine(name, [...cells, format(ratioTo(rivalOf(heading), heading, measurement))]);
}

function printSummary(table: Table): void {
  console.log();
  for (const side of new Set([rivalOf(table), ...sidesOf(table).slice(1)])) {
    const ratios = ratiosTo(side, table);
    if (ratios.length < 2) continue;
    const mean = formatFigure(geometricMean(ratios.map(({ ratio }) => ratio)));
    const worst = `${formatFigure(ratios[0].ratio)} (${ratios[0].measurement.name})`;
    console.log(
      `- Against ${side}: the geometric mean of ${ratios.length} ratios is ${mean}, and the worst is ${worst}`,
    );
  }
  for (const { name, failures = {} } of table.measurements) {
    for (const [side, { kind, reason }] of Object.entries(failures)) {
      console.log(`- ${name}: ${side}: ${kind}: ${reason.replaceAll(/\s+/g, ' ').slice(0, 200)}`);
    }
  }
}

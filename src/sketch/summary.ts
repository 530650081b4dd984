/** The lines of a DataSketches summary: a label, padded to `width`, then a colon and the value. */
export function summaryLines(indent: number, width: number, rows: Record<string, string | number | boolean>): string {
  const lines = Object.entries(rows).map(([label, value]) => `${' '.repeat(indent)}${label.padEnd(width)}: ${value}\n`);
  return lines.join('');
}

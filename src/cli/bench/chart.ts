/** Draws timings as SVG: a line for each query, with a mark for each side, on a logarithmic scale. */
import { formatFigure } from './timing.js';

export interface Chart {
  readonly title: string;
  readonly caption: string;
  readonly unit: string;
  readonly sides: readonly string[];
  /** The figures are in the order of `sides`. */
  readonly lines: readonly { readonly name: string; readonly figures: readonly (number | undefined)[] }[];
}

const WIDTH = 900;
const MARGIN = 16;
const PLOT = { left: 320, right: WIDTH - 40, top: 104 };
const LINE_HEIGHT = 18;
const LONGEST_NAME = 46;
const CHARACTER_WIDTH = 7;

/** Each side has a shape as well as a colour, so that the chart can be read without colour. */
const MARKS = [
  { colour: '#0072b2', outline: 'M-5 0a5 5 0 1 0 10 0a5 5 0 1 0-10 0' },
  { colour: '#e69f00', outline: 'M-4-4h8v8h-8z' },
  { colour: '#d55e00', outline: 'M0-5l5 5-5 5-5-5z' },
  { colour: '#009e73', outline: 'M0-5l5 9h-10z' },
  { colour: '#cc79a7', outline: 'M0 5l5-9h-10z' },
];

export function drawChart({ title, caption, unit, sides, lines }: Chart): string {
  const { ticks, xOf } = scaleOf(lines.flatMap(({ figures }) => figures.filter(isDrawable)));
  const bottom = PLOT.top + lines.length * LINE_HEIGHT;
  const axis = ticks.flatMap((tick) => [
    `<path d="M${xOf(tick)} ${PLOT.top - 8}V${bottom}" stroke="#ccc"/>`,
    text(xOf(tick), PLOT.top - 14, `${tick.toLocaleString('en-US')} ${unit}`, 'text-anchor="middle"'),
  ]);
  const body = lines.flatMap(({ name, figures }, index) => {
    const y = PLOT.top + (index + 0.5) * LINE_HEIGHT;
    const marks = figures.map((figure, side) =>
      isDrawable(figure) ? mark(side, xOf(figure), y, `${name}, ${sides[side]}: ${formatFigure(figure)} ${unit}`) : '',
    );
    return [
      `<path d="M${PLOT.left} ${y}H${PLOT.right}" stroke="#eee"/>`,
      text(PLOT.left - 12, y + 4, shorten(name), 'text-anchor="end"'),
      // The first side is drawn last, on top.
      marks.toReversed().join(''),
    ];
  });
  return [
    `<svg xmlns="http://www.w3.org/2000/svg" width="${WIDTH}" height="${bottom + MARGIN}" font-family="sans-serif" font-size="12">`,
    `<title>${asText(title)}</title>`,
    '<rect width="100%" height="100%" fill="#fff"/>',
    text(MARGIN, 24, title, 'font-size="16" font-weight="bold"'),
    text(MARGIN, 42, caption, 'fill="#555"'),
    ...legend(sides),
    ...axis,
    ...body,
    '</svg>\n',
  ].join('\n');
}

const isDrawable = (figure: number | undefined): figure is number => figure !== undefined && figure > 0;

/** From the power of ten below the least figure to the one above the greatest. */
function scaleOf(figures: readonly number[]) {
  const powers = figures.length > 0 ? figures.map(Math.log10).sort((a, b) => a - b) : [0];
  const least = Math.floor(powers[0]);
  const decades = Math.floor(powers[powers.length - 1]) + 1 - least;
  return {
    ticks: Array.from({ length: decades + 1 }, (_, step) => 10 ** (least + step)),
    xOf: (figure: number) =>
      Math.round(PLOT.left + ((Math.log10(figure) - least) / decades) * (PLOT.right - PLOT.left)),
  };
}

function legend(sides: readonly string[]): string[] {
  let x = MARGIN + 5;
  return sides.map((name, side) => {
    const entry = mark(side, x, 62, name) + text(x + 10, 66, shorten(name), '');
    x += 36 + shorten(name).length * CHARACTER_WIDTH;
    return entry;
  });
}

function mark(side: number, x: number, y: number, tooltip: string): string {
  const { colour, outline } = MARKS[side % MARKS.length];
  return `<path transform="translate(${x} ${y})" d="${outline}" fill="${colour}"><title>${asText(tooltip)}</title></path>`;
}

function text(x: number, y: number, content: string, attributes: string): string {
  return `<text x="${x}" y="${y}" ${attributes}>${asText(content)}</text>`;
}

/** Keeps the end, where the paths of two files differ. */
function shorten(name: string): string {
  return name.length > LONGEST_NAME ? `…${name.slice(1 - LONGEST_NAME)}` : name;
}

/** XML has no way to write most control characters, or half of a surrogate pair. */
function asText(content: string): string {
  return content
    .replaceAll(/[\p{Cc}\p{Cs}\p{Noncharacter_Code_Point}]/gu, '\ufffd')
    .replaceAll(/[&<>]/g, (character) => `&#${character.charCodeAt(0)};`);
}

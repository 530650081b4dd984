import type { RowAccount as Account, IngestReport } from '../../src/ingest/report.js';
import { counted, formatCount } from '../ui/format.js';

const FATES: [keyof Account, string][] = [
  ['stored', 'Stored'],
  ['rolledUp', 'Rolled up'],
  ['filtered', 'Filtered'],
  ['outsideIntervals', 'Outside the intervals'],
  ['unparseable', 'Unparseable'],
];

/** Where every row went. A task that failed has kept none, whatever it had made of them. */
export function RowAccount({ report, hasFailed = false }: { report: IngestReport; hasFailed?: boolean }) {
  const { segments, replaced, droppedByRules = [], killed } = report;
  if (killed) return <p>Deleted {counted(killed.length, 'unused segment')}.</p>;
  const rows = hasFailed ? withReadableAsStored(report.rows) : report.rows;
  const effects = [
    hasFailed ? 'nothing was stored' : `${counted(segments.length, 'segment')} written`,
    replaced.length > 0 && `${counted(new Set(replaced.map(({ segment }) => segment)).size, 'segment')} replaced`,
    droppedByRules.length > 0 && `${counted(droppedByRules.length, 'segment')} dropped by a retention rule`,
  ];
  return (
    <>
      <section class="card stack" aria-label="Row account">
        <h3>
          {counted(rows.read, 'row')} read <span class="muted">· {effects.filter(Boolean).join(' · ')}</span>
        </h3>
        <div class="account-bar">
          {FATES.filter(([fate]) => rows[fate] > 0).map(([fate]) => (
            <span key={fate} class={`fate-${fate}`} style={{ flexGrow: rows[fate] }} />
          ))}
        </div>
        <dl class="account">
          {FATES.map(([fate, words]) => (
            <div key={fate} class={`fate-${fate} ${rows[fate] === 0 ? 'none' : ''}`}>
              <dt>{hasFailed && fate === 'stored' ? 'Readable' : words}</dt>
              <dd>{formatCount(rows[fate])}</dd>
            </div>
          ))}
        </dl>
      </section>
      {report.badRows.length > 0 && <BadRows report={report} hasFailed={hasFailed} />}
    </>
  );
}

function withReadableAsStored(rows: Account): Account {
  return { ...rows, stored: rows.read - rows.rolledUp - rows.filtered - rows.outsideIntervals - rows.unparseable };
}

function BadRows({ report: { rows, badRows }, hasFailed }: { report: IngestReport; hasFailed: boolean }) {
  const count = rows.unparseable + rows.processedWithError;
  return (
    <section class="stack tight" aria-label="Bad rows">
      <h3>{count > badRows.length ? `The first ${badRows.length} of ${counted(count, 'bad row')}` : 'Bad rows'}</h3>
      <table class="plain-table">
        <thead>
          <tr>
            <th>File</th>
            <th class="number">Line</th>
            <th>Reason</th>
          </tr>
        </thead>
        <tbody>
          {badRows.map(({ file, line, reason, kept }) => (
            <tr>
              <td class="unbroken" title={file}>
                {file.split(/[\\/]/).at(-1)}
              </td>
              <td class="number">{line}</td>
              <td class="wide">
                {reason} {kept && !hasFailed && <span class="badge">kept with a null</span>}
              </td>
            </tr>
          ))}
        </tbody>
      </table>
    </section>
  );
}

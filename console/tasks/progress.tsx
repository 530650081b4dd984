import type { IngestProgress } from '../../src/ingest/report.js';
import { counted, formatBytes } from '../ui/format.js';

/** Only reading can be measured. Before and after it the bar has no value. */
export function Progress({ progress }: { progress: IngestProgress | undefined }) {
  const { bytesRead = 0, totalBytes = 0, rowsRead = 0 } = progress ?? {};
  const isReading = bytesRead < totalBytes;
  const rows = counted(rowsRead, 'row');
  const words = isReading
    ? `Read ${rows}, ${formatBytes(bytesRead)} of ${formatBytes(totalBytes)}`
    : `Building segments from ${rows}`;
  return (
    <div class="stack tight">
      {isReading ? (
        <progress key="measured" aria-label="Progress" value={bytesRead} max={totalBytes} />
      ) : (
        <progress aria-label="Progress" />
      )}
      <span class="muted">{progress ? words : 'Starting…'}</span>
    </div>
  );
}

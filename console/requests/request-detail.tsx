import { SquarePen, Terminal } from 'lucide-preact';
import { isJsonObject } from '../../src/base/json.js';
import type { JournalEntry } from '../api/journal.js';
import { openInEditor } from '../query/workbench.js';
import { Button } from '../ui/button.js';
import { CodeBlock } from '../ui/code-block.js';
import { CopyButton } from '../ui/copy-button.js';
import { formatDuration, formatMoment } from '../ui/format.js';
import { ErrorNotice, PortabilityWarnings, WarningNotice } from '../ui/notices.js';
import { bodyText, canBeSentAgain, curlOf, editorTextOf, statementOf, targetOf } from './replay.js';
import { StatusBadge } from './status-badge.js';

export function RequestDetail({ entry }: { entry: JournalEntry }) {
  const { method, status, time, duration, source, dataSources, error, warnings, faults, body } = entry;
  const statement = statementOf(entry);
  const facts = [
    formatMoment(time),
    `took ${formatDuration(duration)}`,
    source === 'http' ? 'over HTTP' : 'through the library',
    ...dataSources,
  ];
  return (
    <article class="page" aria-label="Request">
      <header class="stack">
        <div>
          <div class="row">
            <h2>
              {method} {targetOf(entry)}
            </h2>
            <StatusBadge status={status} />
          </div>
          <p class="muted">{facts.join(' · ')}</p>
        </div>
        {canBeSentAgain(entry) && <ResendButtons entry={entry} />}
      </header>
      <ErrorNotice>{error}</ErrorNotice>
      <PortabilityWarnings warnings={warnings} />
      {faults.length > 0 && <WarningNotice>It met faults that a test had set: {faults.join(', ')}.</WarningNotice>}
      {statement !== undefined && (
        <section class="stack tight">
          <h3>Statement</h3>
          <CodeBlock text={statement} language="sql" noun="statement" />
        </section>
      )}
      {body !== null && body !== statement && (
        <section class="stack tight">
          <h3>Body</h3>
          <CodeBlock text={bodyText(body)} language={isJsonObject(body) ? 'json' : undefined} noun="body" />
        </section>
      )}
    </article>
  );
}

function ResendButtons({ entry }: { entry: JournalEntry }) {
  const editorText = editorTextOf(entry);
  return (
    <div class="row">
      {editorText !== undefined && (
        <Button icon={SquarePen} tone="primary" onClick={() => openInEditor(editorText)}>
          Open in the editor
        </Button>
      )}
      <CopyButton icon={Terminal} label="Copy as curl" text={() => curlOf(entry)} />
    </div>
  );
}

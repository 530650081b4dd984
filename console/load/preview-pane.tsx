import { useMemo, useState } from 'preact/hooks';
import { getField } from '../../src/base/json.js';
import type { Preview } from '../api/uploads.js';
import { Grid } from '../results/grid.js';
import { cellOf, type Table } from '../results/table.js';
import { CodeBlock } from '../ui/code-block.js';
import { CopyButton } from '../ui/copy-button.js';
import { counted, prettyJson } from '../ui/format.js';
import { PortabilityWarnings, WarningNotice } from '../ui/notices.js';
import { Tabs } from '../ui/tabs.js';

const TABS = ['Preview', 'Spec'] as const;

export function PreviewPane({ preview }: { preview: Preview }) {
  const [tab, setTab] = useState<(typeof TABS)[number]>('Preview');
  const table = useMemo(() => tableOf(preview), [preview]);
  const spec = prettyJson(preview.spec);
  const errors = preview.sample.data.flatMap(({ error }) => error ?? []);
  return (
    <>
      <div class="toolbar">
        <Tabs label="Preview or spec" names={TABS} selected={tab} onSelect={setTab} />
        <span class="grow clipped muted summary">The first {counted(table.rows.length, 'row')}</span>
        <CopyButton label="Copy the spec" text={() => spec} />
      </div>
      <PortabilityWarnings warnings={preview.warnings} />
      {errors.length > 0 && (
        <WarningNotice>
          The start of the file has {counted(errors.length, 'bad row')}. The first: {errors[0]}
        </WarningNotice>
      )}
      {tab === 'Preview' ? (
        <Grid key={spec} table={table} label="Preview" />
      ) : (
        <CodeBlock text={spec} language="json" noun="spec" />
      )}
    </>
  );
}

/** The rows as they would be stored. */
function tableOf(preview: Preview): Table {
  const columns = [{ name: '__time', type: 'TIMESTAMP' }, ...preview.columns];
  const stored = preview.sample.data.map(({ parsed }) => parsed).filter((parsed) => parsed !== undefined);
  return { columns, rows: stored.map((row) => columns.map(({ name }) => cellOf(name, getField(row, name) ?? null))) };
}

import { Trash } from 'lucide-preact';
import { useState } from 'preact/hooks';
import { type DataSource, refreshCatalog } from '../api/catalog.js';
import { coordinatorPathOf, dropDataSource, type Rollup, readRollup, readSegments } from '../api/datasources.js';
import { StarterButtons } from '../query/starter-buttons.js';
import { navigate } from '../shell/route.js';
import { Button } from '../ui/button.js';
import { CodeBlock } from '../ui/code-block.js';
import { Confirm } from '../ui/confirm.js';
import { curlCommand } from '../ui/curl.js';
import { Fact } from '../ui/facts.js';
import { counted, formatBytes, formatCount, formatUtc } from '../ui/format.js';
import { ErrorNotice } from '../ui/notices.js';
import { useRemote } from '../ui/use-remote.js';
import { ColumnTable } from './column-table.js';
import { Timeline } from './timeline.js';

export function DataSourceDetail({ dataSource }: { dataSource: DataSource }) {
  const { name, rowCount, bytes, firstTime, lastTime } = dataSource;
  const rollup = useRemote(dataSource, (signal) => readRollup(dataSource, signal));
  const segments = useRemote(dataSource, (signal) => readSegments(dataSource, signal));
  const [isDropping, setIsDropping] = useState(false);
  return (
    <article class="page" aria-label="Datasource">
      <header class="stack">
        <div class="row">
          <div class="grow">
            <h2 class="clipped">{name}</h2>
            <p class="muted">{firstTime && lastTime && `${formatUtc(firstTime)} to ${formatUtc(lastTime)} UTC`}</p>
          </div>
          <Button icon={Trash} onClick={() => setIsDropping(true)}>
            Drop
          </Button>
        </div>
        <StarterButtons dataSource={dataSource} />
      </header>
      <ErrorNotice>{rollup.error ?? segments.error}</ErrorNotice>
      <dl class="facts">
        <Fact label="Rows">{formatCount(rowCount)}</Fact>
        <Fact label="Size" note={`${formatBytes(bytes / rowCount)} a row`}>
          {formatBytes(bytes)}
        </Fact>
        <Fact label="Segments">{segments.value && formatCount(segments.value.length)}</Fact>
        <Fact label="Rollup" note={rollup.value?.ratio?.basis}>
          {rollup.value && rollupText(rollup.value)}
        </Fact>
      </dl>
      {segments.value && segments.value.length > 0 && <Timeline segments={segments.value} />}
      <ColumnTable dataSource={dataSource} aggregators={rollup.value?.aggregators} />
      {isDropping && <ConfirmDrop dataSource={dataSource} onClose={() => setIsDropping(false)} />}
    </article>
  );
}

function rollupText({ isOn, ratio }: Rollup): string {
  if (ratio) return `${Number(ratio.value.toFixed(2))} to 1`;
  if (isOn === null) return 'In part';
  return isOn ? 'On' : 'Off';
}

function ConfirmDrop({ dataSource: { name, rowCount }, onClose }: { dataSource: DataSource; onClose: () => void }) {
  const drop = async () => {
    await dropDataSource(name);
    navigate('datasources');
    await refreshCatalog();
  };
  return (
    <Confirm title={`Drop ${name}?`} action="Drop it" onConfirm={drop} onClose={onClose}>
      <p>
        Queries will no longer see its {counted(rowCount, 'row')}. Its segments stay stored until a kill task deletes
        them, and this brings them back:
      </p>
      <CodeBlock text={curlCommand('POST', coordinatorPathOf(name))} noun="command" />
    </Confirm>
  );
}

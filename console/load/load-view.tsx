import { CircleCheck, Database, FileText, Upload, X } from 'lucide-preact';
import { dataSourceNamed } from '../api/catalog.js';
import { listTasks, readReport } from '../api/tasks.js';
import type { Loaded } from '../api/uploads.js';
import { StarterButtons } from '../query/starter-buttons.js';
import { navigate } from '../shell/route.js';
import { Progress } from '../tasks/progress.js';
import { RowAccount } from '../tasks/row-account.js';
import { Button } from '../ui/button.js';
import { CopyButton } from '../ui/copy-button.js';
import { formatBytes, prettyJson } from '../ui/format.js';
import { ErrorNotice, PortabilityWarnings, Waiting } from '../ui/notices.js';
import { useRemote } from '../ui/use-remote.js';
import { Advice } from './advice.js';
import {
  chooseFile,
  chosen,
  dataSourceName,
  loadChosenFile,
  loadState,
  options,
  previewChosenFile,
} from './chosen-file.js';
import { FirstLines } from './first-lines.js';
import { LoadSettings } from './load-settings.js';
import { PreviewPane } from './preview-pane.js';
import { Welcome } from './welcome.js';

const PROGRESS_PAUSE_MILLIS = 300;

export function LoadView() {
  if (!chosen.value) return <Welcome title="Load a file" />;
  const { loaded } = loadState.value;
  return loaded ? <LoadedPage loaded={loaded} /> : <Preparation key={chosen.value.id} file={chosen.value.file} />;
}

function Preparation({ file }: { file: File }) {
  const given = options.value;
  const previewed = useRemote(given, (signal) => previewChosenFile(file, given, signal));
  const { value: preview, isLoading: isReading } = previewed;
  const { isLoading, error: loadError } = loadState.value;
  const error = loadError ?? (isReading ? undefined : previewed.error);
  const name = dataSourceName.value;
  const mustChoose = dataSourceNamed(name) !== undefined && !('append' in given || 'replace' in given);
  return (
    <div class="load-view">
      <div class="toolbar">
        <FileText class="muted" />
        <h1 class="clipped">{file.name}</h1>
        <span class="grow clipped muted">{[formatBytes(file.size), preview?.format].filter(Boolean).join(' · ')}</span>
        <Button icon={X} tone="quiet" disabled={isLoading} onClick={chooseFile}>
          Discard
        </Button>
        <Button
          icon={Upload}
          tone={'replace' in given ? 'danger' : 'primary'}
          title={mustChoose ? 'First choose whether to add to the datasource or replace it' : undefined}
          disabled={
            isLoading || mustChoose || name === undefined || !preview || (!isReading && previewed.error !== undefined)
          }
          onClick={loadChosenFile}
        >
          {'replace' in given ? 'Replace' : 'Load'}
        </Button>
      </div>
      <LoadSettings preview={preview} />
      <section class="result" aria-label="The file's rows" aria-busy={isReading}>
        {isLoading && name !== undefined && <LoadProgress dataSource={name} />}
        <ErrorNotice>{error && <Advice message={error} />}</ErrorNotice>
        {previewed.error ? <FirstLines file={file} /> : preview && <PreviewPane preview={preview} />}
        {isReading && <Waiting>Reading the file…</Waiting>}
      </section>
    </div>
  );
}

/** The reply comes only at the end, so this follows the task that the load has become. */
function LoadProgress({ dataSource }: { dataSource: string }) {
  const readProgress = async (signal: AbortSignal) => {
    const [task] = await listTasks({ datasource: dataSource, state: 'running' }, signal);
    return task && (await readReport(task.id, signal)).progress;
  };
  const { value } = useRemote(dataSource, readProgress, { pauseMillis: PROGRESS_PAUSE_MILLIS });
  return (
    <div class="load-progress">
      <Progress progress={value} />
    </div>
  );
}

function LoadedPage({ loaded }: { loaded: Loaded }) {
  const dataSource = dataSourceNamed(loaded.dataSource);
  return (
    <article class="page centered">
      <header class="stack">
        <h2 class="row">
          <CircleCheck class="success" /> Loaded into {loaded.dataSource}
        </h2>
        {dataSource && <StarterButtons dataSource={dataSource} />}
      </header>
      <PortabilityWarnings warnings={loaded.warnings} />
      <RowAccount report={loaded} />
      <div class="row wrap">
        <Button icon={Database} tone="quiet" onClick={() => navigate('datasources', loaded.dataSource)}>
          See the datasource
        </Button>
        <CopyButton label="Copy the spec" text={() => prettyJson(loaded.spec)} />
        <Button icon={Upload} tone="quiet" onClick={chooseFile}>
          Load another file
        </Button>
      </div>
    </article>
  );
}

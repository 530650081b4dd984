import { Database, Square, SquarePen } from 'lucide-preact';
import { useEffect, useState } from 'preact/hooks';
import type { JsonObject } from '../../src/base/json.js';
import { dataSourceNamed, refreshCatalog } from '../api/catalog.js';
import { cancelTask, readLog, readReport, readSpec, readStatus, type TaskStatus } from '../api/tasks.js';
import { openInEditor } from '../query/workbench.js';
import { navigate } from '../shell/route.js';
import { Button } from '../ui/button.js';
import { CodeBlock } from '../ui/code-block.js';
import { formatDuration, formatMoment, prettyJson } from '../ui/format.js';
import { ErrorNotice, PortabilityWarnings } from '../ui/notices.js';
import { Tabs } from '../ui/tabs.js';
import { useAction } from '../ui/use-action.js';
import { useRemote } from '../ui/use-remote.js';
import { Progress } from './progress.js';
import { RowAccount } from './row-account.js';
import { TaskBadge } from './task-badge.js';

const TABS = ['Log', 'Spec'] as const;
const PAUSE_MILLIS = 300;

async function readTask(id: string, signal: AbortSignal) {
  // The status comes first, so that the rest is final once it is.
  const task = await readStatus(id, signal);
  const [report, log] = await Promise.all([readReport(id, signal), readLog(id, signal)]);
  return { task, ...report, log };
}

/** Follows one task until it ends. */
export function TaskDetail({ id }: { id: string }) {
  const [tab, setTab] = useState<(typeof TABS)[number]>('Log');
  const { value, error } = useRemote(id, (signal) => readTask(id, signal), {
    pauseMillis: PAUSE_MILLIS,
    until: ({ task }) => task.status !== 'RUNNING',
  });
  const status = value?.task.status;
  useEffect(() => {
    if (status === 'SUCCESS') void refreshCatalog();
  }, [status]);
  if (!value) return <ErrorNotice>{error}</ErrorNotice>;
  const { task, progress, report, warnings, log } = value;
  return (
    <article class="page" aria-label="Task">
      <TaskHeader task={task} />
      {task.runnerStatusCode === 'RUNNING' && <Progress progress={progress} />}
      <ErrorNotice>{task.errorMsg}</ErrorNotice>
      <PortabilityWarnings warnings={warnings} />
      {report && <RowAccount report={report} hasFailed={status === 'FAILED'} />}
      <section class="stack tight">
        <Tabs label="Log or spec" names={TABS} selected={tab} onSelect={setTab} />
        {tab === 'Log' ? <CodeBlock text={log} noun="log" /> : <Spec id={id} />}
      </section>
    </article>
  );
}

function TaskHeader({ task }: { task: TaskStatus }) {
  const { id, type, dataSource, status, createdTime, duration } = task;
  const cancel = useAction(() => cancelTask(id));
  const facts = [type, formatMoment(createdTime), duration >= 0 && `took ${formatDuration(duration)}`];
  return (
    <header class="stack tight">
      <div class="row wrap">
        <h2 class="clipped">{dataSource}</h2>
        <TaskBadge task={task} />
        <span class="grow" />
        {status === 'RUNNING' && (
          <Button icon={Square} onClick={cancel.start}>
            Cancel the task
          </Button>
        )}
        {status !== 'RUNNING' && dataSourceNamed(dataSource) && (
          <Button icon={Database} onClick={() => navigate('datasources', dataSource)}>
            See the datasource
          </Button>
        )}
      </div>
      <p class="muted">{facts.filter(Boolean).join(' · ')}</p>
      <code class="muted">{id}</code>
      <ErrorNotice>{cancel.error}</ErrorNotice>
    </header>
  );
}

function Spec({ id }: { id: string }) {
  const { value: payload, error } = useRemote(id, (signal) => readSpec(id, signal));
  if (!payload) return <ErrorNotice>{error}</ErrorNotice>;
  return (
    <>
      <CodeBlock text={prettyJson(payload)} language="json" noun="spec" />
      <div class="row">
        <Button icon={SquarePen} onClick={() => openInEditor(textToResubmit(payload))}>
          Open in the editor
        </Button>
      </div>
    </>
  );
}

/** An id can be used only once, and a SQL task is submitted as its statement. */
function textToResubmit({ id: _id, groupId: _groupId, ...spec }: JsonObject): string {
  return typeof spec.sqlQuery === 'string' ? spec.sqlQuery : prettyJson(spec);
}

import { ListChecks, Plus, SearchX, Upload } from 'lucide-preact';
import { listTasks } from '../api/tasks.js';
import { openInEditor } from '../query/workbench.js';
import { navigate, route } from '../shell/route.js';
import { Button } from '../ui/button.js';
import { formatDuration, formatMoment, prettyJson } from '../ui/format.js';
import { ListAndDetail, ListItem } from '../ui/list-and-detail.js';
import { Empty, ErrorNotice } from '../ui/notices.js';
import { useRemote } from '../ui/use-remote.js';
import { TaskBadge } from './task-badge.js';
import { TaskDetail } from './task-detail.js';

const PAUSE_MILLIS = 1000;
const MOST_ENDED_TASKS = '200';
const EXAMPLE_SPEC = {
  type: 'index_parallel',
  spec: {
    dataSchema: {
      dataSource: 'example',
      timestampSpec: { column: 'time', format: 'iso' },
      dimensionsSpec: { dimensions: ['page', { type: 'long', name: 'added' }] },
    },
    ioConfig: {
      type: 'index_parallel',
      inputSource: { type: 'inline', data: 'time,page,added\n2024-03-01T01:00Z,Oak,12\n2024-03-01T02:00Z,Elm,30' },
      inputFormat: { type: 'csv', findColumnsFromHeader: true },
      appendToExisting: true,
    },
  },
};

export function TasksView() {
  const { value: tasks, error } = useRemote('tasks', (signal) => listTasks({ max: MOST_ENDED_TASKS }, signal), {
    pauseMillis: PAUSE_MILLIS,
  });
  if (!tasks) return <ErrorNotice>{error}</ErrorNotice>;
  if (tasks.length === 0) return <NoTasks />;
  const selectedId = route.value.item ?? tasks[0].id;
  const items = tasks.map((task) => (
    <ListItem key={task.id} id={task.id} isSelected={task.id === selectedId}>
      <span class="list-line">
        <strong class="grow clipped">{task.dataSource}</strong>
        <TaskBadge task={task} />
      </span>
      <span class="list-line muted">
        <span class="grow clipped">
          {task.type}
          {task.duration >= 0 && ` · ${formatDuration(task.duration)}`}
        </span>
        {formatMoment(task.createdTime)}
      </span>
    </ListItem>
  ));
  return (
    <ListAndDetail title="Tasks" actions={<WriteSpec />} items={items}>
      {tasks.some(({ id }) => id === selectedId) ? (
        <TaskDetail key={selectedId} id={selectedId} />
      ) : (
        <Empty icon={SearchX} title="No recent task has that id" />
      )}
    </ListAndDetail>
  );
}

function WriteSpec() {
  return (
    <Button icon={Plus} onClick={() => openInEditor(prettyJson(EXAMPLE_SPEC))}>
      Write a spec
    </Button>
  );
}

function NoTasks() {
  return (
    <Empty icon={ListChecks} title="No task has run yet">
      <p>Every load is a task, whether it comes from this console, from a program or from curl.</p>
      <div class="row">
        <Button icon={Upload} tone="primary" onClick={() => navigate('load')}>
          Load a file
        </Button>
        <WriteSpec />
      </div>
    </Empty>
  );
}

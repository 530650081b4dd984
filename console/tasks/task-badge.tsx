import { CircleCheck, CircleX, Clock, LoaderCircle } from 'lucide-preact';
import type { TaskStatus } from '../api/tasks.js';

const LOOKS = {
  PENDING: { words: 'Waiting', tone: '', Icon: Clock },
  RUNNING: { words: 'Running', tone: 'busy', Icon: LoaderCircle },
  SUCCESS: { words: 'Succeeded', tone: 'good', Icon: CircleCheck },
  FAILED: { words: 'Failed', tone: 'bad', Icon: CircleX },
};

export function TaskBadge({ task }: { task: TaskStatus }) {
  const { words, tone, Icon } = LOOKS[task.runnerStatusCode === 'PENDING' ? 'PENDING' : task.status];
  return (
    <span class={`badge ${tone}`}>
      <Icon class={tone === 'busy' ? 'spinning' : ''} />
      {words}
    </span>
  );
}

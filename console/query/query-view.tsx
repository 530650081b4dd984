import { PanelLeft, Play, Square, Terminal } from 'lucide-preact';
import { useEffect, useLayoutEffect, useRef, useState } from 'preact/hooks';
import { Button } from '../ui/button.js';
import { CopyButton } from '../ui/copy-button.js';
import { Tabs } from '../ui/tabs.js';
import { ColumnTree } from './column-tree.js';
import { HistoryList } from './history-list.js';
import { curlOf, labelOfText, requestOf } from './request.js';
import { ResultPane } from './result-pane.js';
import { cancel, draft, editor, run, running } from './workbench.js';

const SIDE_TABS = ['Columns', 'History'] as const;
const RUN_KEYS = /Mac|iPhone|iPad/.test(navigator.userAgent) ? '⌘ Enter' : 'Ctrl Enter';

export function QueryView() {
  const editorBox = useRef<HTMLDivElement>(null);
  const [sideTab, setSideTab] = useState<(typeof SIDE_TABS)[number]>('Columns');
  // Only a narrow window hides the side.
  const [showsSide, setShowsSide] = useState(false);
  useLayoutEffect(() => {
    editor.showIn(editorBox.current as HTMLElement);
    editor.focus();
  }, []);
  useEffect(() => {
    addEventListener('keydown', onShortcut);
    return () => removeEventListener('keydown', onShortcut);
  }, []);
  return (
    <div class={`query-view ${showsSide ? 'shows-side' : ''}`}>
      <section class="workbench" aria-label="Query">
        <div class="toolbar">
          <span class="narrow-only">
            <Button
              icon={PanelLeft}
              tone="quiet"
              title="Columns and history"
              pressed={showsSide}
              onClick={() => setShowsSide(!showsSide)}
            />
          </span>
          <EditorActions />
        </div>
        <div class="editor" ref={editorBox} />
        <ResultPane />
      </section>
      <aside class="side" aria-label="Columns and history">
        <div class="toolbar">
          <Tabs label="Side" names={SIDE_TABS} selected={sideTab} onSelect={setSideTab} />
        </div>
        {sideTab === 'Columns' ? <ColumnTree /> : <HistoryList />}
      </aside>
    </div>
  );
}

/** An Escape that closed the editor's completions does not also cancel the query. */
function onShortcut({ key, ctrlKey, metaKey, defaultPrevented, repeat }: KeyboardEvent): void {
  if (key === 'Enter' && (ctrlKey || metaKey) && !repeat) void run();
  if (key === 'Escape' && !defaultPrevented) cancel();
}

function EditorActions() {
  const isBlank = draft.value.trim() === '';
  const label = labelOfText(draft.value);
  return (
    <>
      <Button icon={Play} tone="primary" disabled={isBlank} onClick={run}>
        Run <kbd>{RUN_KEYS}</kbd>
      </Button>
      {running.value && (
        <span class="appears-late">
          <Button icon={Square} title="Escape" onClick={cancel}>
            Cancel
          </Button>
        </span>
      )}
      <span class="grow" />
      {!isBlank && <span class="badge">{label}</span>}
      {!isBlank && label !== 'JSON' && (
        <CopyButton icon={Terminal} label="Copy as curl" text={() => curlOf(requestOf(draft.value))} />
      )}
    </>
  );
}

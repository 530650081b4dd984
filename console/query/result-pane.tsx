import { CircleSlash, Download, SearchX } from 'lucide-preact';
import { useMemo } from 'preact/hooks';
import type { Json } from '../../src/base/json.js';
import { dataSources } from '../api/catalog.js';
import { Welcome } from '../load/welcome.js';
import { Chart } from '../results/chart.js';
import { downloadCsv, downloadJson } from '../results/download.js';
import { Grid } from '../results/grid.js';
import { Plan } from '../results/plan.js';
import { TaskDetail } from '../tasks/task-detail.js';
import { Button } from '../ui/button.js';
import { CodeBlock } from '../ui/code-block.js';
import { prettyJson } from '../ui/format.js';
import { Empty, ErrorNotice, PortabilityWarnings, Waiting, WarningNotice } from '../ui/notices.js';
import { Tabs } from '../ui/tabs.js';
import type { Rows } from './execute.js';
import type { QueryRequest } from './request.js';
import { StarterButtons } from './starter-buttons.js';
import { type Outcome, outcome, type ResultTab, resultTab, running, summaryOf } from './workbench.js';

const DATASOURCES_SUGGESTED = 4;

export function ResultPane() {
  return (
    <section class="result" aria-label="Result" aria-busy={running.value !== undefined}>
      {outcome.value ? <OutcomeView key={outcome.value.id} outcome={outcome.value} /> : <Suggestions />}
      {running.value && <Waiting>Running…</Waiting>}
    </section>
  );
}

function Suggestions() {
  if (!dataSources.value) return null;
  if (dataSources.value.length === 0) return <Welcome />;
  return (
    <div class="suggestions">
      <h2>Write a query, or start from one of these</h2>
      {dataSources.value.slice(0, DATASOURCES_SUGGESTED).map((dataSource) => (
        <div key={dataSource.name} class="stack tight">
          <h3 class="clipped">{dataSource.name}</h3>
          <StarterButtons dataSource={dataSource} />
        </div>
      ))}
    </div>
  );
}

function OutcomeView({ outcome }: { outcome: Outcome }) {
  if ('error' in outcome) return <ErrorNotice>{outcome.error}</ErrorNotice>;
  if ('isCancelled' in outcome) return <Empty icon={CircleSlash} title="The query was cancelled" />;
  const { request, answer } = outcome;
  if ('taskId' in answer) return <TaskDetail id={answer.taskId} />;
  return <RowsView request={request} rows={answer} summary={summaryOf(outcome)} />;
}

function RowsView({ request, rows, summary }: { request: QueryRequest; rows: Rows; summary: string }) {
  const { table, isCut, response, warnings } = rows;
  const tabs: ResultTab[] = ['Table', 'Chart', 'Plan'];
  if (response !== undefined) tabs.push('Response');
  const tab = tabs.includes(resultTab.value) ? resultTab.value : 'Table';
  const selectTab = (name: ResultTab) => {
    resultTab.value = name;
  };
  const content = () => {
    if (tab === 'Plan') return <Plan request={request} />;
    if (tab === 'Response') return <ResponseBody response={response ?? null} />;
    if (table.rows.length === 0) return <Empty icon={SearchX} title="The query gave no rows" />;
    return tab === 'Chart' ? <Chart table={table} /> : <Grid table={table} label="Rows" />;
  };
  return (
    <>
      <div class="toolbar">
        <Tabs label="Result" names={tabs} selected={tab} onSelect={selectTab} />
        <span class="grow clipped muted summary" role="status">
          {summary}
        </span>
        <Button icon={Download} tone="quiet" title="Download as CSV" onClick={() => downloadCsv(table)}>
          CSV
        </Button>
        <Button icon={Download} tone="quiet" title="Download as JSON" onClick={() => downloadJson(table)}>
          JSON
        </Button>
      </div>
      <PortabilityWarnings warnings={warnings} />
      {isCut && (
        <WarningNotice>
          The result has more rows than a page can hold. The table, the chart and the downloads have only the first. For
          all of them, copy the query as curl.
        </WarningNotice>
      )}
      {content()}
    </>
  );
}

function ResponseBody({ response }: { response: Json }) {
  const text = useMemo(() => prettyJson(response), [response]);
  return <CodeBlock text={text} language="json" noun="response" />;
}

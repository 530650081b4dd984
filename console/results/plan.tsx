import { Workflow } from 'lucide-preact';
import { getField, isJsonObject, type Json, type JsonObject, stringifyJson, textOfJson } from '../../src/base/json.js';
import { parseJson } from '../../src/base/parse-json.js';
import { askInBackground, SQL_PATH } from '../api/sql.js';
import { explaining, type QueryRequest } from '../query/request.js';
import { Empty, ErrorNotice, Waiting } from '../ui/notices.js';
import { useRemote } from '../ui/use-remote.js';

const INPUT_FIELDS = ['input', 'left', 'right', 'inputs'];
/** A column that a step only passes on, as in `page#2 = page#2`. */
const SAME_NAME = /^(.+) = \1$/;

/** Each plan of a query, as a tree whose leaves run first. SQL has one, and a native query may have several. */
export function Plan({ request }: { request: QueryRequest }) {
  const { value: plans, error } = useRemote(request, (signal) => readPlans(request, signal));
  if (error) return <ErrorNotice>{error}</ErrorNotice>;
  if (!plans) return <Waiting>Planning…</Waiting>;
  if (plans.length === 0) return <Empty icon={Workflow} title="The answer needed no plan" />;
  return (
    <section class="plans" aria-label="Plan">
      {plans.map((root, index) => (
        <>
          {plans.length > 1 && <h3 class="muted">Stage {index + 1}</h3>}
          <ol class="plan">
            <Steps node={root} />
          </ol>
        </>
      ))}
    </section>
  );
}

async function readPlans({ kind, body }: QueryRequest, signal: AbortSignal): Promise<JsonObject[]> {
  if (kind === 'native') return askInBackground('mini-druid/v1/explain', stringifyJson(body), signal);
  const { query, parameters, context } = body;
  const statement = stringifyJson({ query: explaining(String(query)), parameters, context });
  const [{ PLAN }] = await askInBackground<{ PLAN: string }[]>(SQL_PATH, statement, signal);
  return (parseJson(PLAN) as { query: JsonObject }[]).map((plan) => plan.query);
}

/** A chain of steps stays at one depth. Only a join or a union branches. */
function Steps({ node }: { node: JsonObject }) {
  const inputs = INPUT_FIELDS.flatMap((name) => getField(node, name) ?? []).filter(isJsonObject);
  const details = Object.entries(node).filter(
    ([name, value]) => name !== 'node' && !INPUT_FIELDS.includes(name) && detailText(value) !== '',
  );
  const passesOn = ({ columns }: JsonObject) => [columns].flat().every((column) => SAME_NAME.test(String(column)));
  if (node.node === 'project' && passesOn(node)) return <Steps node={inputs[0]} />;
  const branches = inputs.length > 1 ? inputs : [];
  return (
    <>
      <li>
        <strong>{textOfJson(node.node)}</strong>
        <dl>
          {details.map(([name, value]) => (
            <div key={name}>
              <dt>{name}</dt>
              <dd>{detailText(value)}</dd>
            </div>
          ))}
        </dl>
        {branches.map((branch) => (
          <ol>
            <Steps node={branch} />
          </ol>
        ))}
      </li>
      {inputs.length === 1 && <Steps node={inputs[0]} />}
    </>
  );
}

function detailText(value: Json): string {
  const items = value === null ? [] : [value].flat();
  return items.map((item) => textOfJson(item).replace(SAME_NAME, '$1')).join(', ');
}

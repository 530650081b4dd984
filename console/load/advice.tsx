import { setOption } from './chosen-file.js';

/** The server spells an option as its parameter, in backticks. */
const SPELLED_OPTION = /`([\w.%*+-]+=[^`\s]*)`/;
/** Other options are spelled with a placeholder, or decide what happens to stored data. */
const APPLICABLE = /^(dateOrder|decimal|encoding|headerLine|maxBadRows|noTime|types\..+)$/s;

/** A message of the server, in which each option that it suggests is a button that sets it. */
export function Advice({ message }: { message: string }) {
  return (
    <>{message.split(SPELLED_OPTION).map((piece, index) => (index % 2 === 0 ? piece : <Option text={piece} />))}</>
  );
}

function Option({ text }: { text: string }) {
  const [[name, value]] = new URLSearchParams(text);
  if (!APPLICABLE.test(name)) return <code>{text}</code>;
  return (
    <button type="button" class="suggested-option" onClick={() => setOption(name, value)}>
      {name}={value}
    </button>
  );
}

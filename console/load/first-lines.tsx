import { useRemote } from '../ui/use-remote.js';

const BYTES_READ = 2 ** 13;
const LINES_SHOWN = 40;

/** The start of a file that could not be previewed, to answer the question by. A binary file shows nothing. */
export function FirstLines({ file }: { file: File }) {
  const { value: text } = useRemote(file, () => file.slice(0, BYTES_READ).text());
  if (!text || text.includes('\0')) return null;
  return (
    <ol class="first-lines" aria-label="The first lines of the file">
      {text
        .trimEnd()
        .split(/\r\n|\r|\n/, LINES_SHOWN)
        .map((line) => (
          <li>{line}</li>
        ))}
    </ol>
  );
}

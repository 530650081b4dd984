export function StatusBadge({ status }: { status: number }) {
  return <span class={`badge ${status < 400 ? 'good' : 'bad'}`}>{status}</span>;
}

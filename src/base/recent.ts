/** Keeps the values that were used most recently. */
export class Recent<Key, Value> {
  /** In order of last use. */
  private readonly values = new Map<Key, Value>();

  constructor(private readonly most: number) {}

  get(key: Key): Value | undefined {
    return this.values.get(key);
  }

  /** Marks the key as just used, and gives the value back. */
  keep(key: Key, value: Value): Value {
    this.values.delete(key);
    this.values.set(key, value);
    const [leastRecent] = this.values.keys();
    if (this.values.size > this.most) this.values.delete(leastRecent);
    return value;
  }
}

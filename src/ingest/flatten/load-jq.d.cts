declare function loadJq(): Promise<{
  /** Runs jq's command line on `input`, and gives what it wrote. */
  raw(input: string, program: string, flags: string[]): string | undefined;
}>;

export = loadJq;

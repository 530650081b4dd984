/** The server's public types, apart from its code so that using them needs nothing of Fastify. */

export interface ListenOptions {
  /** The only port to listen on, or 0 for any free one. By default 8888, and also 8081, 8082 and 8090 if they are free. */
  port?: number;
  /** By default 127.0.0.1. An address that other machines can reach needs `credentials` or `allowAnonymous`. */
  host?: string;
  /** Folders that tasks may read, besides the working folder. */
  inputRoots?: readonly string[];
  /** Hosts that tasks may fetch from, each a name or `name:port`. By default there are none. */
  inputHosts?: readonly string[];
  /** Host names to accept in the `Host` and `Origin` headers, besides the server's own. */
  allowHosts?: readonly string[];
  /** `user:password`, which every request must then give by HTTP Basic authentication. */
  credentials?: string;
  /** Lets anyone who can reach the server use it. */
  allowAnonymous?: boolean;
  /**
   * Lets clients take and restore snapshots, reset, fork, and set faults and the clock. As that can delete data, it is
   * by default on only for an instance in memory.
   */
  testKit?: boolean;
  /** Hears of each task's end and of internal errors. */
  log?: (message: string) => void;
}

export interface Server {
  /** Such as `http://127.0.0.1:8888`. */
  readonly url: string;
  /** Every port that answers, starting with the one in `url`. */
  readonly ports: readonly number[];
  /** Those of the default ports that another program has. */
  readonly busyPorts: readonly number[];
  /** Stops listening and drops open connections. The instance stays open. */
  close(): Promise<void>;
}

/** The public types of a connection, apart from its code. */
import type { PortabilityWarning } from '../base/warnings.js';

export interface ConnectOptions {
  /** `user:password` or its two parts, for HTTP Basic authentication, or a bearer token. */
  auth?: string | { username: string; password: string } | { token: string };
  /** Hears of the portability warnings of a mini-druid server. Druid has none. */
  onWarning?: (warning: PortabilityWarning) => void;
}

/** Told of a failure that no caller waits for: a handler that threw, or a server that went away. */
export type ReportFailure = (error: unknown, what: string) => void;

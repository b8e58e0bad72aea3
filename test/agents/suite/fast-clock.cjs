// Loaded into a host or an agent by NODE_OPTIONS: a timer of four minutes or more rings after a second and a half.
const { setTimeout: real } = globalThis;
globalThis.setTimeout = Object.assign((work, ms, ...rest) => real(work, ms >= 240_000 ? 1_500 : ms, ...rest), real);

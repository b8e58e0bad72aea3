/** Of a run that we stopped or refused: EX_TEMPFAIL. */
export const stoppedExitCode = 75;

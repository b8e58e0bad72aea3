/** For a variable that is a switch. */
export function isTurnedOn(value: string | undefined): boolean {
  return !/^(|0|false|no|off)$/i.test(value?.trim() ?? '');
}

export function isDisabled(env: NodeJS.ProcessEnv): boolean {
  return isTurnedOn(env.ECONOMIZER_DISABLE);
}

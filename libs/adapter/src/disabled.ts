export function isDisabled(env: NodeJS.ProcessEnv): boolean {
  return !/^(|0|false|no|off)$/i.test(env.ECONOMIZER_DISABLE?.trim() ?? '');
}

import { type RefCallback, useCallback, useRef } from 'react';

/**
 * For a button that its own action may remove. The focus then goes to its card, so that a keyboard does not start
 * again at the top of the page. Call `pressed` when it is used.
 */
export function useFocusFallback(): [attach: RefCallback<HTMLElement>, pressed: () => void] {
  const wasPressed = useRef(false);
  const attach = useCallback((button: HTMLElement | null) => {
    const places = [button?.closest('section'), button?.closest('main')];
    const refocus = (): void => {
      if (wasPressed.current && document.activeElement === document.body)
        places.find((place) => place?.isConnected)?.focus({ preventScroll: true });
    };
    // React calls this just before it removes the button.
    return () => queueMicrotask(refocus);
  }, []);
  return [attach, () => void (wasPressed.current = true)];
}

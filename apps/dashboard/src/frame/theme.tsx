import { type ReactNode, useState } from 'react';

const themeKey = 'economizer.theme';

export const savedTheme = (): string => localStorage.getItem(themeKey) ?? 'system';

export function applyTheme(theme: string): void {
  document.documentElement.dataset.theme = theme;
}

export function ThemeChoice(): ReactNode {
  const [theme, setTheme] = useState(savedTheme);
  const choose = (chosen: string): void => {
    localStorage.setItem(themeKey, chosen);
    applyTheme(chosen);
    setTheme(chosen);
  };
  return (
    <select aria-label="Theme" className="plain" value={theme} onChange={(event) => choose(event.target.value)}>
      <option value="system">Auto</option>
      <option value="light">Light</option>
      <option value="dark">Dark</option>
    </select>
  );
}

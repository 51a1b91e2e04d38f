/** The theme follows the system until the person picks the other one. */

const STORED = 'capsight-theme';

export function applyTheme(): void {
  document.documentElement.dataset.theme = localStorage.getItem(STORED) ?? 'system';
}

export function isDark(): boolean {
  const stored = localStorage.getItem(STORED);
  return stored ? stored === 'dark' : systemIsDark();
}

export function setDark(dark: boolean): void {
  if (dark === systemIsDark()) localStorage.removeItem(STORED);
  else localStorage.setItem(STORED, dark ? 'dark' : 'light');
  applyTheme();
}

function systemIsDark(): boolean {
  return matchMedia('(prefers-color-scheme: dark)').matches;
}

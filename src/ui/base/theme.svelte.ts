import { readPreference, writePreference } from "./preferences.ts";

export const THEMES = [
  { value: "system", label: "Same as the system" },
  { value: "light", label: "Light" },
  { value: "dark", label: "Dark" },
];

export const theme = $state({
  chosen: THEMES.find(({ value }) => value === readPreference("theme"))?.value ?? "system",
});

export function chooseTheme(value: string): void {
  theme.chosen = value;
  writePreference("theme", value);
}

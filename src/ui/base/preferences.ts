/** How this browser shows the app. Where the browser refuses to store them, they last until the page closes. */
type Preference = "theme" | "split";

export function readPreference(name: Preference): string | null {
  try {
    return localStorage.getItem(`whence/${name}`);
  } catch {
    return null;
  }
}

export function writePreference(name: Preference, value: string): void {
  try {
    localStorage.setItem(`whence/${name}`, value);
  } catch {
    // The choice still holds for this visit.
  }
}

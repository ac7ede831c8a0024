// Light or dark: the system's setting, unless the user has chosen.

const systemIsDark = matchMedia("(prefers-color-scheme: dark)");
const { style } = document.documentElement;
const storageKey = "regbench-theme";

/** Fires "change" when colours change. */
export const themeEvents = new EventTarget();
const dispatchChange = () => themeEvents.dispatchEvent(new Event("change"));
systemIsDark.addEventListener("change", dispatchChange);

function accessStorage(action: (storage: Storage) => void): void {
  try {
    action(localStorage);
  } catch {
    // A sandboxed frame has no storage, so the choice lasts until a reload.
  }
}

accessStorage((storage) => {
  style.colorScheme = storage.getItem(storageKey) ?? "";
});

export function toggleTheme(): void {
  const isDark = style.colorScheme ? style.colorScheme === "dark" : systemIsDark.matches;
  style.colorScheme = isDark ? "light" : "dark";
  accessStorage((storage) => {
    storage.setItem(storageKey, style.colorScheme);
  });
  dispatchChange();
}

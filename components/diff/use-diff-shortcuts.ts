import { useEffect, useEffectEvent } from "react";

import { type FocusTargetKind, isInViewport, moveFocus, shouldIgnoreShortcut } from "../keyboard/focus-navigation";

const NAVIGATION_BY_KEY: Record<string, [FocusTargetKind, 1 | -1]> = {
  n: ["change", 1],
  p: ["change", -1],
  "]": ["file", 1],
  "[": ["file", -1],
  N: ["note", 1],
  P: ["note", -1],
};

export function useDiffShortcuts(isEnabled: boolean, toggleLayout: () => void): void {
  const handleKeyDown = useEffectEvent((event: KeyboardEvent): void => {
    const [{ key }, focusedElement] = [event, event.target as HTMLElement];
    if (shouldIgnoreShortcut(event)) return;
    const navigation = Object.hasOwn(NAVIGATION_BY_KEY, key) && NAVIGATION_BY_KEY[key];
    if (navigation) moveFocus(...navigation);
    else if (key === "s") toggleLayout();
    else if (key === "c")
      [...(focusedElement.closest("tr[data-stop]")?.querySelectorAll("button") ?? [])].at(-1)?.click();
    else if (key === "v") {
      const files = [...document.querySelectorAll<HTMLElement>("[data-stop=file]")];
      const file =
        files.find((file) => file.contains(focusedElement) && isInViewport(focusedElement)) ?? files.find(isInViewport);
      file?.focus();
      file?.querySelector<HTMLElement>("[data-seen]")?.click();
    } else return;
    event.preventDefault();
  });
  useEffect(() => {
    if (!isEnabled) return;
    addEventListener("keydown", handleKeyDown);
    return () => removeEventListener("keydown", handleKeyDown);
  }, [isEnabled]);
}

export type FocusTargetKind = "line" | "change" | "file" | "note";

export function isInViewport(element: Element): boolean {
  const { top, bottom } = element.getBoundingClientRect();
  return bottom > 0 && top < innerHeight;
}

/** Moves from the focused element or, if that is out of view, from the top of the viewport. */
export function moveFocus(kind: FocusTargetKind, direction: 1 | -1): void {
  const targets = [...document.querySelectorAll<HTMLElement>(`[data-stop~=${kind}]`)];
  const focusedTarget = document.activeElement?.closest("[data-stop]");
  const documentPosition = direction > 0 ? Node.DOCUMENT_POSITION_FOLLOWING : Node.DOCUMENT_POSITION_PRECEDING;
  const isAhead =
    focusedTarget && isInViewport(focusedTarget)
      ? (candidate: Element): boolean => (focusedTarget.compareDocumentPosition(candidate) & documentPosition) !== 0
      : (candidate: Element): boolean => direction * candidate.getBoundingClientRect().top > 0;
  const nextTarget = direction > 0 ? targets.find(isAhead) : targets.findLast(isAhead);
  if (nextTarget?.hasAttribute("data-far")) {
    nextTarget.dispatchEvent(new Event("reveal"));
    return void (nextTarget.hasAttribute("data-far") || moveFocus(kind, direction));
  }
  nextTarget?.focus({ preventScroll: true });
  nextTarget?.scrollIntoView({
    block: kind === "file" || nextTarget?.matches("article") ? "start" : kind === "line" ? "nearest" : "center",
  });
}

export function shouldIgnoreShortcut({ ctrlKey, metaKey, altKey, target }: KeyboardEvent): boolean {
  return (
    ctrlKey || metaKey || altKey || (target as Element).closest("input:not([type=checkbox]), textarea, select") !== null
  );
}

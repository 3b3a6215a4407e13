export function onRouterTransitionStart(url: string): void {
  const { pathname, search } = new URL(url, location.href);
  // Not at once, or React would hold the bar back with the rest of the transition.
  if (pathname + search !== location.pathname + location.search)
    queueMicrotask(() => dispatchEvent(new Event("navigation-start")));
}

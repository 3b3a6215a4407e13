/** Aborts on Ctrl-C, SIGTERM, a closed terminal, or the exit of the parent process. */
export function createStopSignal(): AbortSignal {
  const controller = new AbortController();
  for (const event of ["SIGINT", "SIGTERM", "SIGHUP", "disconnect"]) process.on(event, () => controller.abort());
  process.channel?.unref();
  // Shutdown must continue after the terminal has closed.
  process.stderr.on("error", () => {});
  return controller.signal;
}

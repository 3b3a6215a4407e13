/** The environment variables that `serve` passes to every server process. */
export interface ServerEnvironment {
  DATABASE_URL: string;
  PATCHBENCH_DATA: string;
  /** The root directory of the installed package. */
  PATCHBENCH_PACKAGE: string;
  /** The public origin of the server. */
  PATCHBENCH_ORIGIN: string;
}

export function requireEnvironmentVariable(name: keyof ServerEnvironment): string {
  const value = process.env[name];
  if (!value) throw new Error(`${name} is not set. Start the server with \`patchbench serve\`.`);
  return value;
}

/** True under `npm run dev`. NODE_ENV is not used, since a user's shell may set it. */
export function isDevelopmentMode(): boolean {
  return process.env.PATCHBENCH_DEV === "1";
}

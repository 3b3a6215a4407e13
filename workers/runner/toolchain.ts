import type { JobContext } from "./job-context";

interface Toolchain {
  compiler: string;
  /** Changes when a program that the build uses is replaced. */
  fingerprint: string;
}

export class MissingToolsError extends Error {
  readonly missing: string[];

  constructor(missing: string[]) {
    super(`Required tools are missing on the runner: ${missing.join(", ")}.`);
    this.missing = missing;
  }
}

const INSPECT_TOOLCHAIN_SCRIPT = `
echo "$(cc --version 2>/dev/null | head -n 1)"
for need in $NEEDS; do
  case $need in
    *::*) perl -e '$_ = shift; s,::,/,g; for $directory (@INC) { exit if -e "$directory/$_.pm" } exit 1' "$need" ;;
    lib*.so) [ -e "$(cc -print-file-name="$need")" ] ;;
    *) command -v "$need" ;;
  esac >/dev/null 2>&1 || echo "missing $need"
done
for program in $NEEDS cc c++ ld make; do stat -L -c '%n %s %Y' "$(command -v "$program")" 2>/dev/null; done
cksum /etc/ld.so.cache 2>/dev/null || true
`;

/** Runs inside the sandbox, where the runner's own PATH and home directory do not apply. */
export async function inspectToolchain({ sandbox, signal }: JobContext, needs: readonly string[]): Promise<Toolchain> {
  const { stdout, failure } = await sandbox.run({
    command: INSPECT_TOOLCHAIN_SCRIPT,
    env: { NEEDS: needs.join(" ") },
    layers: [],
    upperLayer: await sandbox.createBottomLayer(),
    timeoutSeconds: 60,
    signal,
  });
  if (failure) throw new Error(`The runner's toolchain check ${failure}.`);
  const missing = stdout.match(/(?<=^missing ).+/gm);
  if (missing) throw new MissingToolsError(missing);
  return { compiler: stdout.slice(0, stdout.indexOf("\n")), fingerprint: stdout };
}

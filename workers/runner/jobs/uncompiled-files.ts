import type { JobSource } from "@/lib/runner-protocol/jobs";
import type { JobContext } from "../job-context";

const SOURCE_FILE_PATTERN = /\.(c|cc|cpp|cxx|h|hh|hpp|hxx|m|mm|S)$/;

// A dependency file does not name the compiler's working directory, which is its own directory or one above that.
const RESOLVE_DEPENDENCIES_SCRIPT = String.raw`
FNR == 1 { directory = FILENAME; sub(/\/[^\/]*$/, "", directory) }
{
  gsub(/\\ /, "\001")
  for (field = 1; field <= NF; field++) {
    path = $field
    if (path !~ /${SOURCE_FILE_PATTERN.source}/ || seen[directory, path]++) continue
    gsub(/\001/, " ", path)
    if (path ~ /^\//) { print path; continue }
    for (parent = directory; ; ) {
      exists = (getline line < (parent "/" path)) >= 0
      close(parent "/" path)
      if (exists) { print parent "/" path; break }
      if (!sub(/\/[^\/]*$/, "", parent)) break
    }
  }
}`;

// The modification time of /tmp/changed is the start of an incremental build, so Ninja is queried only for that build's
// outputs. Printing /dev/null marks that a record exists, even if nothing was rebuilt.
const LIST_COMPILED_FILES_SCRIPT = String.raw`
find . -type f \( -name '*.d' -o -name '*.Po' -o -name '*.Plo' -o -name .ninja_deps \) >/tmp/records
{
  grep -v '/\.ninja_deps$' /tmp/records | xargs -rd '\n' awk "$RESOLVE_DEPENDENCIES_SCRIPT"
  sed -n 's,/\.ninja_deps$,,p' /tmp/records | while read -r directory; do (
    cd "$directory" && echo /dev/null
    if [ -e /tmp/changed ]; then
      awk -F '\t' -v start="$(stat -c %.3Y /tmp/changed)" '$3 / 1e9 >= start { print $4 }' .ninja_log |
        xargs -rd '\n' ninja -t deps
    else ninja -t deps; fi |
      awk -v directory="$directory" 'sub(/^    /, "") && !seen[$0]++ { print (/^\// ? "" : directory "/") $0 }'
  ) done
} | sort -u | xargs -rd '\n' realpath -qe --relative-base=. -- || true`;

/**
 * Returns the changed source files that are in none of the compiler's dependency records. If the build has no records,
 * its compiler does not write them, and the result is empty.
 */
export async function findUncompiledFiles(
  { sandbox, repository, signal }: JobContext,
  source: JobSource,
  layers: readonly string[],
): Promise<string[]> {
  if (source.head.tree === source.base.tree) return [];
  const changedSourceFiles = (await repository.listChangedFiles(source)).filter(
    ({ path, deleted }) => !deleted && SOURCE_FILE_PATTERN.test(path),
  );
  if (changedSourceFiles.length === 0) return [];
  const { stdout, failure } = await sandbox.run({
    command: LIST_COMPILED_FILES_SCRIPT,
    env: { RESOLVE_DEPENDENCIES_SCRIPT },
    layers,
    signal,
    timeoutSeconds: 600,
  });
  if (failure) throw new Error(`Reading the build's dependency records ${failure}.`);
  const compiledPaths = new Set(stdout.split("\n"));
  return stdout ? changedSourceFiles.map(({ path }) => path).filter((path) => !compiledPaths.has(path)) : [];
}

import { join } from "node:path";
import { execa } from "execa";
import { afterAll, expect, test } from "vitest";
import { TestServer } from "../support/test-server";

const server = new TestServer();
afterAll(() => server.remove());

/** Path parameters of existing resources, so that requests do not all end in 404. */
const SCHEMATHESIS_CONFIG = `
[[operations]]
include-path-regex = "."
parameters = { "path.project" = "example", "path.series" = "1", "path.version" = "1", "path.concern" = "1", "path.entry" = "1", "path.run" = "1", "path.mail" = "1", "path.attachment" = "1" }`;

const SCHEMATHESIS_SCRIPT = `
"$NODE" "$PROGRAM" serve --example --no-worker --port 3000 >/dev/null 2>server.log & server=$!
until "$NODE" "$PROGRAM" show 1 >/dev/null 2>&1; do kill -0 $server || exit 3; sleep 1; done
read_token() { "$NODE" -p 'JSON.parse(fs.readFileSync(0)).token'; }
run_schemathesis() {
  bearer=$1; shift
  venv/bin/schemathesis --no-color "$@" http://127.0.0.1:3000/api/v1/openapi.json --header "Authorization: Bearer $bearer" \\
    --checks not_a_server_error,content_type_conformance,response_schema_conformance --phases examples,fuzzing --mode all \\
    --seed "\${TEST_SEED:-1}" --max-examples "\${TEST_RUNS:-15}" --generation-database none --suppress-health-check all --request-timeout 60
}
admin=$(read_token <"$PATCHBENCH_DATA/server.json")
run_schemathesis "$admin" --config-file real.toml run --exclude-path-regex '/(events|backup|git-upload-pack)$' && run_schemathesis "$admin" run --exclude-path-regex '/(events|backup|git-upload-pack)$' --exclude-method DELETE --exclude-method PATCH
status=$?
kill $server; wait $server; cat server.log
exit $status`;

test("no request generated from the OpenAPI document causes a server error or an undocumented response", {
  timeout: 1_200_000,
}, async () => {
  const execOptions = { cwd: server.directory };
  await execa("python3", ["-m", "venv", "venv"], execOptions);
  await execa(join(server.directory, "venv/bin/pip"), ["install", "--quiet", "schemathesis>=4,<5"], execOptions);
  server.writeFile(SCHEMATHESIS_CONFIG, "real.toml");
  // A separate network namespace, since the server would connect to the generated archive and mailbox addresses.
  const isolationFlags = ["--dev-bind", "/", "/", "--unshare-net", "--die-with-parent"];
  const env = { ...server.env, NODE: process.execPath, PROGRAM: server.cliPath, NO_PROXY: "*", no_proxy: "*" };
  const { exitCode, all } = await execa("bwrap", [...isolationFlags, "sh", "-c", SCHEMATHESIS_SCRIPT], {
    ...execOptions,
    env,
    all: true,
    reject: false,
  });
  expect(exitCode, all).toBe(0);
  expect(all.match(/\d{3,} generated/g)).toHaveLength(2);
});

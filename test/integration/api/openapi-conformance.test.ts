import Ajv from "ajv/dist/2020";
import { afterAll, beforeAll, expect, test } from "vitest";
import { OPERATIONS } from "@/lib/api/operations/all";
import { TestServer } from "../../support/test-server";

const server = new TestServer();
let [openApiDocument, parameterValues] = [];

beforeAll(async () => {
  await server.start("--example");
  const { id, versions } = await server.waitForSeries("wordfreq-1@example.org");
  const trial = await server.runCommand("trial", "add", id, "--all-suites");
  await server.waitForSeries(id);
  const review = await server.runCommand("review", id, "--finish");
  await server.runCommand("filter", "save", "mine", "--view", "open");
  await server.runCommand("token", "add", "laptop");
  const [{ measure }] = await server.runCommand("results", "example");
  const { items } = (await server.callApi("GET", `/series/${id}/mails`)).body;
  parameterValues = {
    ...{
      project: "example",
      series: id,
      version: 4,
      trial: trial.id,
      review: review.id,
      run: versions[3].benchmarks[0].run,
      attachment: 1,
    },
    ...{ mail: items[0].id, measure, path: versions[3].patches[0].files[0] },
  };
  openApiDocument = (await server.callApi("GET", "/openapi.json", { token: null })).body;
});
afterAll(() => server.remove());

/** Excludes the event stream, which never ends, and the benchmark draft, for which the example has no SQL. */
const GET_OPERATION_PATHS = Object.keys(OPERATIONS).flatMap((key) =>
  key.startsWith("GET") && !/events|draft$/.test(key) ? key.slice(4) : [],
);

test.each(GET_OPERATION_PATHS)(
  "the response to GET %s matches the OpenAPI document and has no extra fields",
  async (path) => {
    const { parameters, responses } = openApiDocument.paths[path].get;
    const query = parameters
      .filter((parameter) => parameter.in === "query" && parameter.required)
      .map(({ name }) => [name, parameterValues[name]]);
    const { status, headers, body } = await server.callApi(
      "GET",
      `${path.replace(/\{(\w+)\}/g, (_, name) => parameterValues[name])}?${new URLSearchParams(query)}`,
    );
    const content = responses[200].content[headers.get("content-type").split(";")[0]];
    expect([status, content]).toEqual([200, expect.anything()]);
    if (!content.schema) return;
    const validate = new Ajv({ strict: false, validateFormats: false }).compile({
      ...content.schema,
      components: openApiDocument.components,
    });
    expect(validate(body) || validate.errors).toBe(true);
    expect(OPERATIONS[`GET ${path}`].response.parse(body)).toEqual(body);
  },
);

test.each([
  ["GET", "/nothing", 404, "not-found"],
  ["PUT", "/series/1", 405, "wrong-method"],
  ["GET", "/series/%E0%A4", 400, "bad-input"],
  ["GET", "/series?limit=201", 400, "bad-input"],
  ["POST", "/series/1/labels", 400, "bad-input"],
])("%s %s returns the standard error body", async (method, path, status, code) => {
  const response = await server.callApi(method, path);
  expect([response.status, response.body]).toEqual([status, { error: { code, message: expect.any(String) } }]);
});

test("the mails of a thread are paginated", async () => {
  const fetchMailPage = async (query) => (await server.callApi("GET", `/series/1/mails?${query}`)).body;
  const firstPage = await fetchMailPage("limit=2");
  expect([...firstPage.items, ...(await fetchMailPage(`after=${firstPage.next}`)).items]).toEqual(
    (await fetchMailPage("")).items,
  );
});

import http from "node:http";
import { PassThrough, Readable } from "node:stream";
import { afterEach, expect, test, vi } from "vitest";
import { fetchFromApi } from "./client";

afterEach(() => vi.restoreAllMocks());

function fetchMockedResponse(statusCode, contentType, body) {
  const response = Object.assign(Readable.from([Buffer.from(body)]), {
    statusCode,
    headers: { "content-type": contentType },
  });
  vi.spyOn(http, "request").mockImplementation((_url, _options, onResponse) => {
    onResponse(response);
    return new PassThrough();
  });
  return fetchFromApi({ url: "http://patchbench.invalid", token: undefined }, "GET /health");
}

test("returns the parsed body of a successful response", async () => {
  expect(await fetchMockedResponse(200, "application/json", '{"status":"ok"}')).toEqual({ status: "ok" });
});

test("throws the code and the message of an error response", async () => {
  const error = { code: "not-found", message: "Not found." };
  await expect(fetchMockedResponse(404, "application/json", JSON.stringify({ error }))).rejects.toMatchObject(error);
});

test.each([
  ["text/html", "<h1>Bad Gateway</h1>"],
  ["application/json", '{"error":'],
])("reports the server as unreachable if a %s response is not valid JSON", async (contentType, body) => {
  await expect(fetchMockedResponse(502, contentType, body)).rejects.toMatchObject({
    code: "unreachable",
    message: expect.stringContaining("HTTP 502"),
  });
});

import { afterEach, expect, test, vi } from "vitest";
import { sendApiRequest } from "./api-request";

function stubResponse(status, response) {
  class FakeXmlHttpRequest {
    status = status;
    response = response;
    open() {}
    setRequestHeader() {}
    send() {
      this.onloadend();
    }
  }
  vi.stubGlobal("XMLHttpRequest", FakeXmlHttpRequest);
}

afterEach(() => vi.unstubAllGlobals());

test.each([
  ["an API error", 400, { error: { message: "Invalid title." } }, /^Invalid title\.$/],
  ["an error response without JSON", 413, null, /HTTP status 413/],
  ["a network failure", 0, null, /did not respond/],
])("the error message describes %s", async (_, status, response, expectedMessage) => {
  stubResponse(status, response);
  expect((await sendApiRequest("/api/v1/series", "POST", {})).errorMessage).toMatch(expectedMessage);
});

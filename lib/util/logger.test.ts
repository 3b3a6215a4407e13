import { expect, test } from "vitest";
import { redactSecrets } from "./logger";

test("redacting a log line removes its secrets and keeps it valid JSON", () => {
  const msg = `https://me:SECRET@host/a?private_token=SECRET&b=1 "pb_${"SECRET".repeat(5)}" password=SECRET`;
  expect(JSON.parse(redactSecrets(JSON.stringify({ msg }))).msg).toBe(
    'https://[hidden]@host/a?private_token=[hidden]&b=1 "[hidden]" password=[hidden]',
  );
});

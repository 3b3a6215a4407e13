import { mkdtempSync, readdirSync, rmSync, statSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import * as fc from "fast-check";
import { afterEach, beforeEach, expect, test, vi } from "vitest";
import {
  decryptSecret,
  decryptSigningSecret,
  decryptUrlCredentials,
  encryptSecret,
  encryptUrlCredentials,
  reencryptSecret,
} from "./secret-encryption";
import { getSecretKeyPath } from "./secret-key";

let dataDirectory;
beforeEach(() => {
  dataDirectory = mkdtempSync(join(tmpdir(), "patchbench-test-"));
  vi.stubEnv("PATCHBENCH_DATA", dataDirectory).stubEnv("PATCHBENCH_SECRET_KEY", "");
});
afterEach(() => {
  vi.unstubAllEnvs();
  rmSync(dataDirectory, { recursive: true });
});

test("encryption round-trips any text, is randomized, and is not applied twice", () => {
  fc.assert(
    fc.property(fc.string({ unit: "grapheme" }), (plaintext) => {
      const ciphertext = encryptSecret(plaintext);
      expect(ciphertext).not.toBe(encryptSecret(plaintext));
      expect([decryptSecret(ciphertext), reencryptSecret(ciphertext)]).toEqual([plaintext, ciphertext]);
    }),
  );
});

test("a modified ciphertext is rejected", () => {
  const ciphertext = encryptSecret("password");
  expect(
    decryptSecret(ciphertext.slice(0, 20) + (ciphertext[20] === "A" ? "B" : "A") + ciphertext.slice(21)),
  ).toBeNull();
});

test("the generated key file is private, and a truncated one is an error", () => {
  encryptSecret("password");
  expect([readdirSync(dataDirectory), statSync(getSecretKeyPath()).mode & 0o077]).toEqual([["secret.key"], 0]);
  writeFileSync(getSecretKeyPath(), "");
  expect(() => encryptSecret("password")).toThrow(/secret\.key has under 32 characters/);
});

test("a secret is re-encrypted from the key file to PATCHBENCH_SECRET_KEY", () => {
  const underFileKey = encryptSecret("password");
  vi.stubEnv("PATCHBENCH_SECRET_KEY", "k".repeat(32));
  const underSharedKey = reencryptSecret(underFileKey);
  rmSync(getSecretKeyPath());
  expect([decryptSecret(underFileKey), decryptSecret(underSharedKey)]).toEqual([null, "password"]);
});

test("without its key a secret is left intact, and a signing secret is replaced by a stable one", () => {
  const [stored, url] = [encryptSecret("secret"), encryptUrlCredentials("https://user:password@example.org/a.git")];
  rmSync(getSecretKeyPath());
  expect([reencryptSecret(stored), encryptUrlCredentials(url)]).toEqual([stored, url]);
  expect(decryptSigningSecret(stored)).toMatch(/^[0-9a-f]{64}$/);
  expect(decryptSigningSecret(stored)).toBe(decryptSigningSecret(stored));
  expect(() => decryptUrlCredentials(url)).toThrow(/repository https:\/\/example.org\/a.git is encrypted.*project set/);
});

test.each([
  "https://user:hunter2@example.org/a.git",
  "https://hunter2@example.org/a.git",
  "HTTP://user:p@ss hunter2$&@example.org:8080/a@b.git",
  "ssh://git:hunter2@example.org/a.git",
])("the credentials in %s are encrypted", (url) => {
  const stored = encryptUrlCredentials(url);
  expect(stored).not.toContain("hunter2");
  expect([new URL(stored).hostname, decryptUrlCredentials(stored)]).toEqual(["example.org", url]);
});

test.each(["ssh://git@example.org/a.git", "git@example.org:a.git", "https://example.org/a@b.git", "/src/a:b@c"])(
  "%s contains no credentials",
  (url) => expect([encryptUrlCredentials(url), decryptUrlCredentials(url)]).toEqual([url, url]),
);

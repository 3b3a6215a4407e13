// Encrypts the secrets that the server must read back, and so cannot store as hashes.
import { createCipheriv, createDecipheriv, createHmac, hkdfSync, randomBytes } from "node:crypto";
import { AppError } from "./app-error";
import { ensureSecretKey, readSecretKeys } from "./secret-key";

const CIPHER_ALGORITHM = "aes-256-gcm";
const NONCE_BYTES = 12;
const AUTH_TAG_BYTES = 16;
const CIPHERTEXT_PREFIX = "pbenc1.";
/** The nonce, the tag and the ciphertext in base64url, which is also valid as the userinfo of a URL. */
const CIPHERTEXT_PATTERN = /^pbenc1\.[\w-]{38,}$/;
const URL_USERINFO_PATTERN = /(?<=^[a-z][a-z\d+.-]*:\/\/)[^/]+(?=@)/i;

function deriveKey(key: string, purpose: "encryption" | "signing"): Buffer {
  return Buffer.from(hkdfSync("sha256", key, "", `patchbench ${purpose}`, 32));
}

export function encryptSecret(plaintext: string): string {
  const nonce = randomBytes(NONCE_BYTES);
  const cipher = createCipheriv(CIPHER_ALGORITHM, deriveKey(ensureSecretKey(), "encryption"), nonce);
  const ciphertext = Buffer.concat([cipher.update(plaintext), cipher.final()]);
  return CIPHERTEXT_PREFIX + Buffer.concat([nonce, cipher.getAuthTag(), ciphertext]).toString("base64url");
}

function decryptWithKey(stored: string, key: string): string | null {
  const bytes = Buffer.from(stored.slice(CIPHERTEXT_PREFIX.length), "base64url");
  const decipher = createDecipheriv(CIPHER_ALGORITHM, deriveKey(key, "encryption"), bytes.subarray(0, NONCE_BYTES));
  decipher.setAuthTag(bytes.subarray(NONCE_BYTES, NONCE_BYTES + AUTH_TAG_BYTES));
  try {
    return Buffer.concat([decipher.update(bytes.subarray(NONCE_BYTES + AUTH_TAG_BYTES)), decipher.final()]).toString();
  } catch {
    return null;
  }
}

/** Null if none of this server's keys decrypts it. Plain text from an earlier release is returned unchanged. */
export function decryptSecret(stored: string): string | null {
  if (!CIPHERTEXT_PATTERN.test(stored)) return stored;
  const plaintexts = readSecretKeys().map((key) => decryptWithKey(stored, key));
  return plaintexts.find((plaintext) => plaintext !== null) ?? null;
}

/** Re-encrypts `stored` with the current key. Returns it unchanged if it already uses that key or cannot be decrypted. */
export function reencryptSecret(stored: string): string {
  if (CIPHERTEXT_PATTERN.test(stored) && decryptWithKey(stored, ensureSecretKey()) !== null) return stored;
  const plaintext = decryptSecret(stored);
  return plaintext === null ? stored : encryptSecret(plaintext);
}

/** Decrypts a random signing secret. If its key is lost, returns a derived secret, which invalidates old signatures. */
export function decryptSigningSecret(stored: string): string {
  return (
    decryptSecret(stored) ?? createHmac("sha256", deriveKey(ensureSecretKey(), "signing")).update(stored).digest("hex")
  );
}

/** Over HTTP, a user name alone may be a token. Over SSH it is an account such as `git`. */
export function getUrlCredentials(url: string): string | null {
  const [userinfo = ""] = URL_USERINFO_PATTERN.exec(url) ?? [];
  return userinfo && (/^https?:/i.test(url) || userinfo.includes(":") || CIPHERTEXT_PATTERN.test(userinfo))
    ? userinfo
    : null;
}

export function encryptUrlCredentials(url: string): string {
  return getUrlCredentials(url) === null ? url : url.replace(URL_USERINFO_PATTERN, reencryptSecret);
}

export function describeMissingKey(secretName: string, command: string): string {
  const remedy = `Enter it again with \`patchbench ${command}\`, or set PATCHBENCH_SECRET_KEY to the original key.`;
  return `${secretName} is encrypted with a key that this server does not have. ${remedy}`;
}

export function describeMissingRepositoryKey(url: string, projectName = "PROJECT"): string {
  const publicUrl = url.replace(URL_USERINFO_PATTERN, "").replace("//@", "//");
  return describeMissingKey(`The password of the repository ${publicUrl}`, `project set ${projectName} --repo URL`);
}

export function describeMissingMailboxKey(url: string, projectName: string): string {
  return describeMissingKey(`The password of the mailbox ${url}`, `follow ${projectName} ${url}`);
}

export function decryptUrlCredentials(url: string): string {
  return url.replace(URL_USERINFO_PATTERN, (stored) => {
    const userinfo = decryptSecret(stored);
    if (userinfo === null) throw new AppError("failed", describeMissingRepositoryKey(url));
    return userinfo;
  });
}

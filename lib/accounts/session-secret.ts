import { randomBytes } from "node:crypto";
import { loadOrCreateSetting } from "../db/settings";
import { decryptSigningSecret, encryptSecret } from "../util/secret-encryption";

export const SESSION_SECRET_SETTING_NAME = "session-secret";

/** The secret that signs cookies. It is generated on first use. */
export async function ensureSessionSecret(): Promise<string> {
  return decryptSigningSecret(
    await loadOrCreateSetting(SESSION_SECRET_SETTING_NAME, encryptSecret(randomBytes(32).toString("hex"))),
  );
}

import MailComposer from "nodemailer/lib/mail-composer";
import { addressParser } from "postal-mime";
import type { AuthenticatedUser } from "../../accounts/roles";
import type { ReplyView } from "../../api/schemas/review";
import { loadBlob } from "../../db/blobs";
import { hasSyntheticDomain } from "../../mail/mime/headers";
import { parseMimeMessageLeniently } from "../../mail/mime/parse-mime";
import type { StoredMail } from "../../series/queries/load-series";
import { stripReplyPrefix } from "../../util/text";

type ReplyHeaders = Pick<ReplyView, "to" | "cc" | "subject" | "inReplyTo" | "references">;

const EMAIL_ADDRESS_PATTERN = /^[^\s<>,;"()]+@[^\s<>,;"()]+$/;
const MAX_REFERENCES = 20;

/** Returns the headers of a "reply to all" to `mail`. */
export async function loadReplyHeaders(mail: StoredMail, user: AuthenticatedUser): Promise<ReplyHeaders> {
  const { headers } = await parseMimeMessageLeniently(await loadBlob(mail.rawHash));
  const recipients = headers
    .filter(({ key }) => key === "to" || key === "cc")
    .flatMap(({ value }) => addressParser(value, { flatten: true }).map(({ address }) => address ?? ""));
  const addressByLowerCase = new Map(
    [mail.senderAddress, ...recipients].map((address) => [address.toLowerCase(), address]),
  );
  addressByLowerCase.delete(user.email);
  const addresses = [...addressByLowerCase.values()].filter(
    (address) => EMAIL_ADDRESS_PATTERN.test(address) && !hasSyntheticDomain(address),
  );
  const [rootReference, ...laterReferences] = [...mail.ancestors, mail.messageId];
  return {
    to: addresses.slice(0, 1),
    cc: addresses.slice(1),
    subject: `Re: ${stripReplyPrefix(mail.subject)}`,
    inReplyTo: mail.messageId,
    references: [rootReference as string, ...laterReferences.slice(1 - MAX_REFERENCES)],
  };
}

/** The X-Unsent header makes mail clients open the file as a draft. */
export function buildReplyEml(
  { to, cc, subject, inReplyTo, references, text }: ReplyView,
  messageId: string,
  user: AuthenticatedUser,
): Promise<Buffer> {
  // If the account has no real address, omit From so that the mail client fills it in.
  const from = hasSyntheticDomain(user.email) ? undefined : { name: user.name, address: user.email };
  const options = { from, to, cc, subject, inReplyTo, references, messageId, text, headers: { "X-Unsent": "1" } };
  return new MailComposer({ ...options, textEncoding: "quoted-printable", newline: "windows" }).compile().build();
}

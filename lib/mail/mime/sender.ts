import { addressParser } from "postal-mime";

interface MailAddress {
  name: string;
  address: string;
}

const VIA_LIST_SUFFIX_PATTERN = / via \S.*/i;

function parseAddressList(headerValue: string): MailAddress[] {
  return addressParser(headerValue, { flatten: true }).map(({ name, address = "" }) => ({
    name,
    address: address.toLowerCase(),
  }));
}

/** Returns the author of a mail, even if a mailing list has put its own address in From. */
export function resolveSender(getHeader: (name: string) => string): MailAddress {
  // Mailman's archives write "author at example.org".
  const fromHeader = getHeader("from").includes("@")
    ? getHeader("from")
    : getHeader("from").replace(/ at (?=[\w-]+\.\w)/, "@");
  const [from = { name: "", address: "" }] = parseAddressList(fromHeader);
  const recipients = ["to", "cc", "list-post"].flatMap((name) =>
    getHeader(name)
      .toLowerCase()
      .split(/[\s,:<>"]+/),
  );
  const hasViaSuffix = VIA_LIST_SUFFIX_PATTERN.test(from.name);
  if (!hasViaSuffix && !recipients.includes(from.address)) return from;

  // From is not necessarily rewritten: authors also copy themselves on mail to a list that sets Reply-To.
  const name = from.name.replace(VIA_LIST_SUFFIX_PATTERN, "").replace(/^'(.*)'$/, "$1");
  const parseOtherAddresses = (headerName: string): MailAddress[] =>
    parseAddressList(getHeader(headerName)).filter(({ address }) => address !== from.address);
  const replyTo = parseOtherAddresses("reply-to");
  const sender =
    parseOtherAddresses("x-original-from")[0] ??
    replyTo.find((candidate) => name && candidate.name === name) ??
    replyTo.find(({ address }) => !recipients.includes(address)) ??
    (hasViaSuffix
      ? (parseOtherAddresses("cc").find((candidate) => candidate.name === name) ?? replyTo.at(-1))
      : undefined);
  return { name: sender?.name || name, address: (sender ?? from).address };
}

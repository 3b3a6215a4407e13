// Prints the milliseconds that postal-mime takes for the mails of an mbox. Reading and splitting are not counted.
import PostalMime from "postal-mime";
import { readMbox } from "./mbox.ts";

const [, ...texts] = readMbox(process.argv[2] ?? "").split(/^From \S+ +\w{3} \w{3} .*\n/m);
const mails = texts.map((text) => Buffer.from(text, "latin1"));
const start = performance.now();
for (const mail of mails) await PostalMime.parse(mail);
console.log(String(performance.now() - start));

import MarkdownIt from "markdown-it";
import type { ReactNode } from "react";

// Images are disabled because loading one would tell another site who reads the page.
const markdownRenderer = new MarkdownIt({ html: false, linkify: true, breaks: true }).disable([
  "image",
  "heading",
  "lheading",
]);
// File names such as setup.py and run.sh look like domain names.
markdownRenderer.linkify.set({ fuzzyLink: false, fuzzyEmail: false });

export function Markdown({ text }: { text: string }): ReactNode {
  if (!text.trim()) return null;
  // biome-ignore lint/security/noDangerouslySetInnerHtml: markdown-it escapes HTML and rejects script links
  return <div className="markdown" dangerouslySetInnerHTML={{ __html: markdownRenderer.render(text) }} />;
}
